/**
 * Guesses at the sizes of relations, and the join order that follows from them. Nothing here
 * decides a row of a result. Read {@link quern.planner.cost.Estimates} first, then {@link
 * quern.planner.cost.JoinOrder}.
 */
@NullMarked
package quern.planner.cost;

import org.jspecify.annotations.NullMarked;
