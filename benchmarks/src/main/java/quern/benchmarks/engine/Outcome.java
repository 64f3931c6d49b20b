package quern.benchmarks.engine;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import quern.tpch.Answer;
import quern.tpch.Query;

/**
 * What came of one query on one engine.
 *
 * @param first the seconds of the first run: the limit if it timed out, and NaN if it failed
 * @param best the seconds of the fastest run, likewise
 * @param problem why there is no answer
 */
public record Outcome(@Nullable Answer answer, double first, double best, String problem)
    implements Serializable {
  static Outcome answered(Answer answer, double seconds) {
    return new Outcome(answer, seconds, seconds, "");
  }

  static Outcome timedOut(int seconds) {
    return new Outcome(null, seconds, seconds, "timed out");
  }

  static Outcome failed(String problem) {
    return new Outcome(null, Double.NaN, Double.NaN, problem.lines().findFirst().orElse(""));
  }

  /** This outcome with that of a later run, which must give the same answer. */
  Outcome then(Outcome next, Query query) {
    if (answer == null || next.answer == null) {
      return next;
    }
    return next.answer
        .differenceFrom(answer, query.sql())
        .map(difference -> failed("a later run gave another answer: " + difference))
        .orElse(new Outcome(answer, first, Math.min(best, next.best), ""));
  }
}
