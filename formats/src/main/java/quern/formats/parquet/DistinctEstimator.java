package quern.formats.parquet;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import quern.execution.vector.Vector;
import quern.execution.vector.Vectors;

/** Estimates the distinct values of a column from a {@link Sample} of it. */
final class DistinctEstimator {
  private DistinctEstimator() {}

  /**
   * Equal neighbours count as one draw, even with NULLs between them, or a sorted column would seem
   * to have few values. The values that were not drawn are then estimated from those drawn once and
   * twice (Chao's estimator), and can be no more than the table has stretches of equal neighbours.
   */
  static long estimate(Vector sample, long tableRows) {
    Map<Object, Integer> draws = new HashMap<>();
    int neighbours = 0;
    int changes = 0;
    int values = 0;
    Object previous = null;
    for (int row = 0; row < sample.length(); row++) {
      Object value = Vectors.get(sample, row);
      boolean fresh = value != null && !value.equals(previous);
      if (fresh) {
        draws.merge(Objects.requireNonNull(value), 1, Integer::sum);
      }
      if (row % Sample.RUN_ROWS != 0) {
        neighbours++;
        changes += fresh ? 1 : 0;
      }
      values += value == null ? 0 : 1;
      previous = value == null ? previous : value;
    }
    if (sample.length() == tableRows || values == 0) {
      return draws.size();
    }
    double stretches = tableRows * Math.max(changes, 0.5) / neighbours;
    double once = Collections.frequency(draws.values(), 1);
    double twice = Collections.frequency(draws.values(), 2);
    double unseen =
        twice == 0 && once == draws.size() && once > 1
            ? stretches
            : once * (once - 1) / (2 * (twice + 1));
    return Math.max(draws.size(), Math.round(Math.min(stretches, draws.size() + unseen)));
  }
}
