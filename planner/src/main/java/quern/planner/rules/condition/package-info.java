/**
 * Simplifies expressions, and moves each condition to where it drops rows soonest. Read {@link
 * quern.planner.rules.condition.PushFilters} first.
 */
@NullMarked
package quern.planner.rules.condition;

import org.jspecify.annotations.NullMarked;
