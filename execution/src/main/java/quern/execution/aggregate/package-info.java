/**
 * Hash aggregation and the aggregate functions. Read {@link quern.execution.aggregate.Accumulator}
 * first.
 */
@NullMarked
package quern.execution.aggregate;

import org.jspecify.annotations.NullMarked;
