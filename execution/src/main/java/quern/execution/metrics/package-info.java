/**
 * What each operator of a query has done, counted a batch at a time and so always on. Read {@link
 * quern.execution.metrics.OperatorMetrics} first.
 */
@NullMarked
package quern.execution.metrics;

import org.jspecify.annotations.NullMarked;
