package quern.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs the script {@code spark/cluster}. */
final class LocalCluster {
  static final Path FOLDER = Path.of("target/test-cluster");

  private LocalCluster() {}

  /** What it prints on standard output. */
  static String run(String... arguments) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of("./cluster"), Stream.of(arguments)).toList())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("CLUSTER_DIR", FOLDER.toString());
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("the status of cluster " + arguments[0]).isZero();
    return output.strip();
  }
}
