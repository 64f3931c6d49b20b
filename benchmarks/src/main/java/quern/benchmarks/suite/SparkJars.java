package quern.benchmarks.suite;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quern.tpch.Query;

/**
 * Spark's jars, as Maven lists them in a file. They stay off the class path of the other engines.
 */
public record SparkJars(Path list) {
  private static final String TESTS = "-tests.jar";

  public String classPath() {
    return jars()
        .filter(jar -> !jar.endsWith(TESTS))
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** The queries in one folder of Spark's tests jar, by number. */
  List<Query> queries(String folder) {
    Path jar = Path.of(jars().filter(name -> name.endsWith(TESTS)).findFirst().orElseThrow());
    try (FileSystem tests = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.list(tests.getPath(folder))) {
      List<Query> queries = new ArrayList<>();
      for (Path file : files.sorted().toList()) {
        queries.add(
            new Query(file.getFileName().toString().replace(".sql", ""), Files.readString(file)));
      }
      queries.sort(
          Comparator.comparingInt(query -> Integer.parseInt(query.name().replaceAll("\\D", ""))));
      return queries;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Stream<String> jars() {
    try {
      return Stream.of(Files.readString(list).strip().split(File.pathSeparator));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
