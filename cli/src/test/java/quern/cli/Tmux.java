package quern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The shell in a real terminal of 80 columns, on a tmux server of its own. */
final class Tmux implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Path home;

  Tmux(Path home) throws IOException, InterruptedException {
    this.home = home;
    // The outer shell shows how the inner one ended, and then keeps the screen.
    tmux(
        "new-session",
        "-d",
        "-x80",
        "-y100",
        "sh",
        "-c",
        "trap : INT; while :; do \"$@\"; echo \"status $?\"; read -r again || exit; done",
        "sh",
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Duser.home=" + home,
        "-XX:TieredStopAtLevel=1",
        Main.class.getName());
    await("quern>\\s*$");
  }

  /** Types text as it is. */
  Tmux type(String text) throws IOException, InterruptedException {
    // To tmux, a semicolon at the end parts two of its commands.
    tmux("send-keys", "-l", "--", text.replaceFirst(";$", "\\\\;"));
    return this;
  }

  /** Presses keys, by tmux's names for them. */
  Tmux press(String... keys) throws IOException, InterruptedException {
    for (String key : keys) {
      tmux("send-keys", key);
    }
    return this;
  }

  /** Waits until the screen has a match of {@code regex}, and returns its text. */
  String await(String regex) throws IOException, InterruptedException {
    Pattern pattern = Pattern.compile(regex, Pattern.DOTALL);
    Instant end = Instant.now().plus(PATIENCE);
    String screen = tmux("capture-pane", "-p");
    while (!pattern.matcher(screen).find() && Instant.now().isBefore(end)) {
      Thread.sleep(100);
      screen = tmux("capture-pane", "-p");
    }
    assertThat(screen).containsPattern(pattern);
    return screen;
  }

  /** The screen with the escape sequences of its colours. */
  String colouredScreen() throws IOException, InterruptedException {
    return tmux("capture-pane", "-p", "-e");
  }

  @Override
  public void close() throws IOException, InterruptedException {
    tmux("kill-server");
  }

  private String tmux(String... arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of("tmux", "-u", "-f", "/dev/null", "-S", home.resolve("tmux").toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("LC_ALL", "C.UTF-8");
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    Process process = builder.start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(printed).isZero();
    return printed;
  }
}
