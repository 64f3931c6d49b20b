/**
 * Sorting, selection, top n and range partitioning. Read {@link quern.execution.sort.RowSorter}
 * first: the operators here and the window operator all order their rows through it.
 */
@NullMarked
package quern.execution.sort;

import org.jspecify.annotations.NullMarked;
