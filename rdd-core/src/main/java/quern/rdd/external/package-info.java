/**
 * Aggregation and sorting of more objects than fit in memory. Read {@link
 * quern.rdd.external.ExternalAggregation} first.
 */
@NullMarked
package quern.rdd.external;

import org.jspecify.annotations.NullMarked;
