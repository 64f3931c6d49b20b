/**
 * Columns and batches in Arrow's layout. Read {@link quern.execution.vector.Vector} first.
 *
 * <p><b>Who closes.</b> Whoever receives a batch, vector or buffer as a return value owns one
 * reference and closes it. Arguments are borrowed, and a callee that keeps one retains it. There
 * are two exceptions: the constructors of {@code Batch} and the factories of {@code Vector} take
 * over their arguments' references, and their accessors ({@code column}, {@code child}, {@code
 * data}) only lend. After an exception, the query's arena frees what is left.
 */
@NullMarked
package quern.execution.vector;

import org.jspecify.annotations.NullMarked;
