package quern.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import quern.tpch.DataFolder;
import quern.tpch.Query;

/** Runs suites of queries on several engines in turn, checks the answers and prints the times. */
@Command(
    name = "race",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    showDefaultValues = true,
    description = "Races Quern, DuckDB and Spark, and checks their answers.")
public final class Race implements Callable<Integer> {
  @Mixin private final RaceOptions options = new RaceOptions();

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Race())
            .registerConverter(Suite.class, name -> Suite.valueOf(constant(name)))
            .registerConverter(Engine.class, name -> Engine.valueOf(constant(name)))
            .execute(args));
  }

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    if (options.csv) {
      return CsvRace.run(options) ? 0 : 1;
    }
    if (options.dataFrames) {
      return DataFrameRace.run(options) ? 0 : 1;
    }
    if (options.rdd) {
      return RddRace.run(options) ? 0 : 1;
    }
    if (options.scaling) {
      return SelfJoinScaling.run(options) ? 0 : 1;
    }
    if (options.write) {
      return WriteRace.run(options) ? 0 : 1;
    }
    Map<Suite, Standings> results = new EnumMap<>(Suite.class);
    for (Suite suite : options.suites) {
      DataFolder data = suite.generate(options.scale, options.data);
      if (options.generateOnly) {
        System.out.println(data.path());
      } else {
        results.put(suite, race(suite, data));
      }
    }
    boolean rightOnBudget = options.budget.isEmpty() || raceOnBudget(results);
    Standings written = results.get(Suite.SELF_JOIN);
    Standings byHand = results.get(Suite.WINDOW);
    if (written != null && byHand != null) {
      System.out.println(written.beside(byHand, "as written", "by hand"));
    }
    return rightOnBudget && results.values().stream().allMatch(Standings::quernIsRight) ? 0 : 1;
  }

  private boolean raceOnBudget(Map<Suite, Standings> free)
      throws IOException, SQLException, InterruptedException {
    options.engines = List.of(Engine.QUERN);
    options.settings.add("memory=" + options.budget.get(0));
    options.budget.stream().skip(1).forEach(heap -> options.jvmFlags.add("-Xmx" + heap));
    boolean right = true;
    for (Map.Entry<Suite, Standings> entry : free.entrySet()) {
      Standings tight = race(entry.getKey(), entry.getKey().generate(options.scale, options.data));
      System.out.println(tight.beside(entry.getValue(), options.budget.get(0), "default"));
      right &= tight.quernIsRight();
    }
    return right;
  }

  private Standings race(Suite suite, DataFolder data) throws IOException, InterruptedException {
    List<Query> queries = options.chosen(suite.queries(options.sparkJars, options.scale));
    Map<Engine, Heat.Result> results = new LinkedHashMap<>();
    for (Engine engine : options.engines) {
      System.err.printf("Running %s on %s%n", label(suite), label(engine));
      results.put(engine, options.heat(engine, data, queries).runInNewJvm(options.jvm(engine)));
    }
    References references = new References(data.path().resolve("answers").resolve(label(suite)));
    references.save(queries, results);
    Standings standings =
        new Standings(
            queries,
            results,
            query -> references.of(query, suite.knownAnswer(query, options.scale)));
    System.out.printf(
        "%n%s at scale %s on %s: seconds, best of %d%n%s%n",
        label(suite),
        options.scale,
        options.cluster ? "a cluster" : options.threads + " threads",
        options.runs,
        standings);
    return standings;
  }

  /** The name of a suite or an engine on the command line. */
  static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static String constant(String label) {
    return label.toUpperCase(Locale.ROOT).replace('-', '_');
  }
}
