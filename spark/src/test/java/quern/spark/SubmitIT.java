package quern.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles a user's program, and submits it with the packaged jar to a cluster with Spark SQL. */
class SubmitIT {
  private static final String JAR = "target/quern-spark.jar";

  @BeforeAll
  static void start() throws Exception {
    LocalCluster.run("start");
  }

  @AfterAll
  static void stop() throws Exception {
    LocalCluster.run("stop");
  }

  @Test
  void aSubmittedJobRunsBesideSparksOwnLibraries(@TempDir Path folder) throws Exception {
    String classPath;
    try (Stream<Path> jars = Files.list(LocalCluster.FOLDER.resolve("jars"))) {
      classPath = jars.map(Path::toString).collect(Collectors.joining(":", "", ":" + JAR));
    }
    String classes = folder + "/classes";
    tool(
        "javac", "-proc:none", "-cp", classPath, "-d", classes, "src/test/resources/UsersJob.java");
    tool("jar", "-cf", folder + "/job.jar", "-C", classes, ".");

    String printed =
        LocalCluster.run(
            "submit",
            "--jars=" + JAR,
            "--class=UsersJob",
            "--driver-java-options=-XX:TieredStopAtLevel=1",
            "--conf=spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
            "--conf=spark.serializer=org.apache.spark.serializer.KryoSerializer",
            "--conf=spark.sql.warehouse.dir=" + folder + "/warehouse",
            "--conf=spark.log.level=ERROR",
            folder + "/job.jar",
            folder.toString());

    assertThat(printed.lines())
        .containsExactly(
            "tasks ran on the driver: false",
            "objects: [Sale[shop=even, amount=20], Sale[shop=odd, amount=25]]",
            "datasets: [Sale[shop=odd, amount=9]]",
            "arrow: 90",
            "jdbc: 45",
            "spark reads quern: [10,45]",
            "quern reads spark: [100,4950,3]",
            "jars sent: 2",
            "spark goes on: 7");
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .as("the status of " + name)
        .isZero();
  }
}
