/**
 * Rewrites of one join, most of them to a cheaper kind. The order of joins is left to {@link
 * quern.planner.cost.JoinOrder}. Read {@link quern.planner.rules.join.OuterToInner} first.
 */
@NullMarked
package quern.planner.rules.join;

import org.jspecify.annotations.NullMarked;
