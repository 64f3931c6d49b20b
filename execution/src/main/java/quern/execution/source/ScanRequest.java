package quern.execution.source;

import java.io.Serializable;
import java.util.List;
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
}
