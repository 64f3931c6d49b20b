package quern.benchmarks.race;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import quern.Quern;
import quern.benchmarks.engine.Engine;
import quern.benchmarks.engine.ObjectFiles;
import quern.examples.MovieLensJoin;
import quern.examples.WordCount;
import quern.rdd.fs.FileSystem;

/** One engine's passes over the RDD examples, in a JVM of its own. */
record RddHeat(Engine engine, String data, int runs, int threads, List<String> settings)
    implements Serializable {
  static final String TEXT = "text.txt";

  /** Called by reflection, since under Spark its first parameter is of another class. */
  enum Program {
    WORD_COUNT(WordCount.class, "run", "/" + TEXT),
    SHUFFLE_JOIN(MovieLensJoin.class, "byShuffle", ""),
    BROADCAST_JOIN(MovieLensJoin.class, "byBroadcast", "");

    private final Method method;
    private final String input;

    Program(Class<?> owner, String name, String input) {
      this.method =
          Stream.of(owner.getMethods())
              .filter(m -> m.getName().equals(name))
              .findAny()
              .orElseThrow();
      this.input = input;
    }
  }

  /** {@code digest} stands for the lines that the run wrote, in any order. */
  record Run(Program program, double seconds, long digest) implements Serializable {}

  record Results(List<Run> runs) implements Serializable {
    List<Run> of(Program program) {
      return runs.stream().filter(run -> run.program() == program).toList();
    }
  }

  Results runInNewJvm(List<String> jvmArguments) throws IOException, InterruptedException {
    return ObjectFiles.exchange(this, jvmArguments, engine, Results.class);
  }

  /** Runs the heat in the file that the argument names, and leaves the results in its place. */
  public static void main(String[] args) throws Exception {
    Path exchange = Path.of(args[0]);
    ObjectFiles.write(exchange, ObjectFiles.read(exchange, RddHeat.class).run());
  }

  private Results run() throws Exception {
    List<Run> done = new ArrayList<>();
    try (AutoCloseable session = open()) {
      for (int pass = 0; pass < runs; pass++) {
        for (Program program : Program.values()) {
          done.add(time(program, session));
        }
      }
    }
    return new Results(done);
  }

  private AutoCloseable open() throws ReflectiveOperationException {
    if (engine == Engine.SPARK) {
      return Class.forName("org.apache.spark.api.java.JavaSparkContext")
          .asSubclass(AutoCloseable.class)
          .getConstructor(String.class, String.class)
          .newInstance("local[" + threads + "]", "race");
    }
    Quern.Builder builder = Quern.builder().config("threads", threads);
    settings.forEach(setting -> builder.config(setting.split("=", 2)[0], setting.split("=", 2)[1]));
    return builder.open();
  }

  private Run time(Program program, Object session)
      throws IOException, ReflectiveOperationException {
    Path scratch = Files.createTempDirectory(Path.of(data), "output").toRealPath();
    try {
      Path output = scratch.resolve("lines");
      // Both engines free the shuffles of earlier runs only once those are collected.
      System.gc();
      long start = System.nanoTime();
      program.method.invoke(null, session, data + program.input, output.toString());
      return new Run(program, (System.nanoTime() - start) / 1e9, digest(output));
    } finally {
      FileSystem local = FileSystem.of(scratch.toString());
      local.deleteTree(requireNonNull(local.status(scratch.toString())));
    }
  }

  private static long digest(Path folder) throws IOException {
    long digest = 0;
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(folder, "part-*")) {
      for (Path part : parts) {
        try (Stream<String> lines = Files.lines(part)) {
          digest += lines.mapToLong(line -> new SplittableRandom(line.hashCode()).nextLong()).sum();
        }
      }
    }
    return digest;
  }
}
