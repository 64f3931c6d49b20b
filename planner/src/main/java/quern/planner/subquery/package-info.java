/**
 * Turns subqueries and lateral joins into joins. Read {@link quern.planner.subquery.Decorrelator}
 * first.
 *
 * <p>The innermost subquery goes first, so each step sees a plan that is free of subqueries and
 * reads one outer row; rows further out are constants to it. {@link quern.planner.subquery.PullUp}
 * lifts what reads the outer row to the top of that plan, where it becomes the condition of a join.
 * Where an operator blocks the way, the plan is instead computed for all distinct outer values at
 * once, their {@link quern.planner.subquery.Domain}, after Neumann and Kemper's "Unnesting
 * Arbitrary Queries".
 */
@NullMarked
package quern.planner.subquery;

import org.jspecify.annotations.NullMarked;
