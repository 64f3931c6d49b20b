/**
 * Drops the columns, fields and projections that a plan does not need. Read {@link
 * quern.planner.rules.column.PruneColumns} first.
 */
@NullMarked
package quern.planner.rules.column;

import org.jspecify.annotations.NullMarked;
