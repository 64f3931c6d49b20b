/**
 * The aggregates that keep a group's values: lists, sets, joined strings, percentiles and the mode.
 * Read {@code Collector} first.
 */
@NullMarked
package quern.execution.aggregate.collect;

import org.jspecify.annotations.NullMarked;
