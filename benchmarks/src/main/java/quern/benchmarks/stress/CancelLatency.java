package quern.benchmarks.stress;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import quern.tpch.Answer;
import quern.tpch.Query;

/** Cancels long queries at moments spread over their runs, and prints how soon each stops. */
@Command(
    name = "cancel",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description =
        "Measures the time from a cancel until the query has stopped and freed its memory.")
public final class CancelLatency implements Callable<Integer> {
  private static final double GOAL_MILLIS = 200;

  /** A query that never ends is cancelled within this time. */
  private static final long LONGEST_RUN_MILLIS = 4_000;

  private static final List<Query> QUERIES =
      List.of(
          new Query("scan", "SELECT count(*) FROM lineitem WHERE l_comment RLIKE '(a|e).*x.*z'"),
          new Query("sort", "SELECT l_comment FROM lineitem ORDER BY l_comment OFFSET 100000000"),
          new Query("aggregate", "SELECT count(DISTINCT l_comment) FROM lineitem"),
          new Query(
              "percentile", "SELECT median(l_extendedprice) FROM lineitem WHERE l_linenumber = 1"),
          new Query(
              "join",
              "SELECT count(*) FROM lineitem a JOIN lineitem b ON a.l_comment = b.l_comment AND a.l_partkey = b.l_suppkey"),
          new Query(
              "cross join",
              "SELECT count(*) FROM lineitem, part WHERE l_partkey * p_size = l_suppkey + p_partkey"),
          new Query(
              "window",
              "SELECT max(s) FROM (SELECT stddev(l_tax) OVER (ORDER BY l_extendedprice ROWS 1000 PRECEDING) AS s FROM lineitem)"),
          new Query(
              "window walk",
              "SELECT max(m) FROM (SELECT median(l_extendedprice) OVER (ORDER BY l_partkey ROWS 10000 PRECEDING) AS m FROM lineitem)"));

  @Mixin private final TpchDatabase database = new TpchDatabase();

  @Option(names = "--cancels", description = "How often each query is cancelled.")
  private int cancels = 10;

  public static void main(String[] args) {
    System.exit(new CommandLine(new CancelLatency()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    double worst = 0;
    System.out.printf("%-14s%10s%10s%10s%n", "ms", "cancels", "median", "worst");
    try (Connection connection = database.open()) {
      for (Query query : QUERIES) {
        long start = System.nanoTime();
        latency(connection, query, LONGEST_RUN_MILLIS, timer);
        long runMillis = (System.nanoTime() - start) / 1_000_000;
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < cancels; i++) {
          latency(connection, query, runMillis * i / cancels + 10, timer).ifPresent(millis::add);
        }
        Collections.sort(millis);
        double slowest = millis.isEmpty() ? Double.NaN : millis.get(millis.size() - 1);
        double median = millis.isEmpty() ? Double.NaN : millis.get(millis.size() / 2);
        System.out.printf("%-14s%10d%10.1f%10.1f%n", query.name(), millis.size(), median, slowest);
        worst = Math.max(worst, slowest);
      }
    } finally {
      timer.shutdownNow();
    }
    return worst <= GOAL_MILLIS ? 0 : 1;
  }

  /** The milliseconds from the cancel to the statement's end; empty if it had ended before. */
  private static OptionalDouble latency(
      Connection connection, Query query, long delayMillis, ScheduledExecutorService timer)
      throws SQLException {
    AtomicLong cancelledAt = new AtomicLong();
    try (Statement statement = connection.createStatement()) {
      Future<?> alarm =
          timer.schedule(
              () -> {
                cancelledAt.set(System.nanoTime());
                statement.cancel();
                return true;
              },
              delayMillis,
              TimeUnit.MILLISECONDS);
      try {
        Answer.read(statement.executeQuery(query.sql()));
      } catch (SQLException e) {
        if (!TpchDatabase.isCancellation(e)) {
          throw e;
        }
      } finally {
        alarm.cancel(false);
      }
    }
    return cancelledAt.get() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of((System.nanoTime() - cancelledAt.get()) / 1e6);
  }
}
