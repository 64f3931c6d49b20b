/**
 * Rewrites a bound plan into one that can run, and run fast. Read {@link
 * quern.planner.rules.Optimizer} first, which sets the order. The rules for sorts, unions and whole
 * plans are here, and the others below:
 *
 * <pre>
 * aggregate    lowers DISTINCT, and groups early or once for several readers
 * join         makes a cheaper kind of join, or none
 * condition    simplifies expressions, and moves conditions towards the tables
 * column       drops what nothing reads
 * </pre>
 */
@NullMarked
package quern.planner.rules;

import org.jspecify.annotations.NullMarked;
