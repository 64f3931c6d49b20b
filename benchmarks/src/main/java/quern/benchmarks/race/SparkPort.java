package quern.benchmarks.race;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import quern.benchmarks.suite.SparkJars;

/** Turns the RDD examples into Spark programs. Only imports, set-up and class names change. */
final class SparkPort {
  private static final List<String> PROGRAMS = List.of("WordCount.java", "MovieLensJoin.java");

  private SparkPort() {}

  /** Compiles the programs in {@code sources} into {@code folder}, and returns that. */
  static Path compile(Path sources, SparkJars jars, Path folder) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of("-proc:none", "-nowarn", "-cp", jars.classPath(), "-d", folder.toString()));
    for (String name : PROGRAMS) {
      Path ported = Files.createDirectories(folder).resolve(name);
      arguments.add(
          Files.writeString(ported, port(Files.readString(sources.resolve(name)))).toString());
    }
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new))
        != 0) {
      throw new IOException("The programs in " + folder + " do not compile against Spark");
    }
    return folder;
  }

  private static String port(String source) {
    return source
        .replace(
            "import quern.Quern;",
            "import org.apache.spark.api.java.*; import org.apache.spark.broadcast.*; import scala.Tuple2;")
        .replaceAll("import quern\\..*", "")
        .replace("Quern.builder().open()", "new JavaSparkContext()")
        .replaceAll("\\b(Quern|RddSession)\\b", "JavaSparkContext")
        .replaceAll("\\bPairRdd\\b", "JavaPairRDD")
        .replaceAll("\\bPair\\b", "Tuple2");
  }
}
