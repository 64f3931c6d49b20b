package quern.execution.source;

import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import quern.execution.expr.Expr;

/**
 * What to read. All column numbers, those in filters too, are positions in the table's schema.
 *
 * @param columns the columns to give, in order; none for a bare count of rows
 * @param filters conjuncts that the source must apply; one that can fail sees only rows that passed
 *     those before it
 * @param keyFilters filters from joins, which the source applies where they pay
 */
public record ScanRequest(
    List<Integer> columns, List<Expr> filters, List<ColumnKeyFilter> keyFilters)
    implements Serializable {
  /** A join's filter on one column of the table. */
  public record ColumnKeyFilter(int column, KeyFilter filter) implements Serializable {}

  /** The columns to give and those that {@link #filters} read, in ascending order. */
  public int[] neededColumns() {
    BitSet needed = new BitSet();
    columns.forEach(needed::set);
    filters.forEach(filter -> needed.or(filter.columns()));
    return needed.stream().toArray();
  }

  /** This request for batches that hold only the {@link #neededColumns}, without key filters. */
  public ScanRequest narrowed() {
    int[] needed = neededColumns();
    IntUnaryOperator place = column -> Arrays.binarySearch(needed, column);
    return new ScanRequest(
        columns.stream().map(place::applyAsInt).toList(),
        filters.stream().map(filter -> filter.remap(place)).toList(),
        List.of());
  }
}
