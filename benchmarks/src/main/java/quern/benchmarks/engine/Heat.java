package quern.benchmarks.engine;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import quern.tpch.Answer;
import quern.tpch.DataFolder;
import quern.tpch.Query;

/** One engine's passes over a list of queries, in a JVM of its own. */
public record Heat(
    Engine engine,
    String data,
    List<Query> queries,
    int runs,
    int threads,
    int timeout,
    List<String> settings,
    String shell)
    implements Serializable {

  /**
   * The seconds from the JVM's start to tables registered, its peak memory, and each query's
   * outcome by its name.
   */
  public record Result(double startSeconds, double peakResidentGb, Map<String, Outcome> outcomes)
      implements Serializable {
    public Outcome of(Query query) {
      return requireNonNull(outcomes.get(query.name()));
    }

    /** The sum of one time of each query; NaN if any failed. */
    public double total(ToDoubleFunction<Outcome> seconds) {
      return outcomes.values().stream().mapToDouble(seconds).sum();
    }
  }

  public Result runInNewJvm(List<String> jvmArguments) throws IOException, InterruptedException {
    return ObjectFiles.exchange(this, jvmArguments, engine, Result.class);
  }

  /** Runs the heat in the file that the argument names, and leaves the result in its place. */
  public static void main(String[] args) throws Exception {
    Path exchange = Path.of(args[0]);
    ObjectFiles.write(exchange, ObjectFiles.read(exchange, Heat.class).run());
  }

  private Result run() throws Exception {
    EngineSession session = engine.open(this, new DataFolder(Path.of(data)));
    double startSeconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1e3;
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    Map<String, Outcome> outcomes = new HashMap<>();
    try {
      for (int pass = 0; pass < runs; pass++) {
        for (Query query : queries) {
          Outcome earlier = outcomes.get(query.name());
          if (earlier == null || earlier.answer() != null) {
            outcomes.merge(
                query.name(),
                time(session, query, timer),
                (first, next) -> first.then(next, query));
          }
        }
      }
    } finally {
      timer.shutdownNow();
      session.close();
    }
    return new Result(startSeconds, ProcessFacts.peakResidentGb(), outcomes);
  }

  private Outcome time(EngineSession session, Query query, ScheduledExecutorService timer) {
    Future<?> alarm =
        timer.schedule(
            () -> {
              session.cancel();
              return true;
            },
            timeout,
            TimeUnit.SECONDS);
    long start = System.nanoTime();
    try {
      Answer answer = session.query(query.sql());
      return Outcome.answered(answer, (System.nanoTime() - start) / 1e9);
    } catch (Exception e) {
      return (System.nanoTime() - start) / 1e9 >= timeout
          ? Outcome.timedOut(timeout)
          : Outcome.failed(
              String.valueOf(e instanceof InvocationTargetException ? e.getCause() : e));
    } finally {
      alarm.cancel(false);
    }
  }
}
