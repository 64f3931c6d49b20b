package quern.benchmarks.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.tpch.Answer;
import quern.tpch.DataFolder;

/** Quern's shell, started anew for each query: the time includes the JVM's start. */
final class ShellSession implements EngineSession {
  private final List<String> command = new ArrayList<>();
  private final String views;
  private volatile @Nullable Process running;

  ShellSession(Heat heat, DataFolder data) {
    command.addAll(List.of(heat.shell(), "--format", "tsv", "--set", "threads=" + heat.threads()));
    heat.settings().forEach(setting -> command.addAll(List.of("--set", setting)));
    views = String.join(";\n", data.sparkViews()) + ";\n";
  }

  @Override
  public Answer query(String sql) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command));
    builder.command().add(views + sql);
    Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    running = process;
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    if (process.waitFor() != 0) {
      throw new IOException("the shell ended with status " + process.exitValue());
    }
    return Answer.parse(List.of(lines.get(0).split("\t")), lines.subList(1, lines.size()));
  }

  @Override
  public void cancel() {
    requireNonNull(running).destroy();
  }

  @Override
  public void close() {}
}
