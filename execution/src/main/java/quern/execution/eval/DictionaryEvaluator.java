package quern.execution.eval;

import org.jspecify.annotations.Nullable;
import quern.error.QuernException;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.Layout;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;

/**
 * Evaluates a function of one column once for each entry of that column's dictionary. A dictionary
 * may be far larger than the rows that use it, so rows are evaluated directly until they have cost
 * more than the whole dictionary would.
 */
final class DictionaryEvaluator implements Evaluator {
  private final int column;
  private final Evaluator direct;
  private final Allocator allocator;
  private @Nullable Vector dictionary;
  private @Nullable Vector results;
  private long spent;
  private boolean failed;

  /** {@code direct} is deterministic, reads only {@code column}, and is NULL wherever that is. */
  DictionaryEvaluator(int column, Evaluator direct, Allocator allocator) {
    this.column = column;
    this.direct = direct;
    this.allocator = allocator;
  }

  @Override
  public Vector evaluate(Vector[] columns, int @Nullable [] rows, int count) {
    Vector known = resultsByEntry(columns, rows, count);
    if (known == null) {
      return direct.evaluate(columns, rows, count);
    }
    Vector input = columns[column];
    Buffer indices = input.indices();
    int[] entries = new int[count];
    for (int i = 0; i < count; i++) {
      entries[i] = indices.getInt(rows == null ? i : rows[i]);
    }
    if (!input.mayHaveNulls()) {
      return Gather.rows(known, entries, count, allocator);
    }
    for (int i = 0; i < count; i++) {
      entries[i] |= input.isNull(rows == null ? i : rows[i]) ? -1 : 0;
    }
    return Gather.rowsOrNull(known, entries, count, allocator);
  }

  /** Selects the rows for which this boolean is {@code wanted}. */
  RowFilter asFilter(boolean wanted) {
    RowFilter unencoded = new TestFilter(new TruthTest(wanted), direct);
    return (columns, rows, count, out) -> {
      Vector known = resultsByEntry(columns, rows, count);
      return known == null
          ? unencoded.select(columns, rows, count, out)
          : lookUp(columns[column], known, wanted, rows, count, out);
    };
  }

  void close() {
    if (results != null) {
      results.close();
      results = null;
    }
  }

  private static int lookUp(
      Vector input, Vector known, boolean wanted, int @Nullable [] rows, int count, int[] out) {
    Buffer indices = input.indices();
    Buffer truths = known.data();
    int flip = wanted ? 0 : 1;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows == null ? i : rows[i];
      int entry = indices.getInt(row);
      out[kept] = row;
      kept += known.isNull(entry) ? 0 : (truths.getByte(entry) & 1) ^ flip;
    }
    return Selections.dropNulls(input, out, kept);
  }

  private @Nullable Vector resultsByEntry(Vector[] columns, int @Nullable [] rows, int count) {
    Vector input = columns[column];
    if (!input.isDictionary() || failed) {
      return null;
    }
    if (input.values() != dictionary) {
      close();
      dictionary = input.values();
      spent = 0;
    }
    if (results == null) {
      spent += cost(input, rows, count);
      if (spent > wholeCost(input.values())) {
        evaluateEntries(input.values());
      }
    }
    return results;
  }

  private void evaluateEntries(Vector entries) {
    Vector[] columns = new Vector[column + 1];
    columns[column] = entries;
    try {
      results = direct.evaluate(columns, null, entries.length());
    } catch (QuernException e) {
      // Perhaps no row uses the entry that failed. If one does, it will raise the error.
      failed = true;
    }
  }

  private static long cost(Vector vector, int @Nullable [] rows, int count) {
    long cost = count;
    for (int i = 0; vector.layout() == Layout.LIST && i < count; i++) {
      int row = rows == null ? i : rows[i];
      cost += vector.end(row) - vector.start(row);
    }
    return cost;
  }

  private static long wholeCost(Vector entries) {
    long length = entries.length();
    return entries.layout() == Layout.LIST
        ? length + entries.offsets().getInt(length) - entries.offsets().getInt(0)
        : length;
  }
}
