/**
 * Rewrites a bound plan into one that can run, and run fast. Read {@link
 * quern.planner.rules.Optimizer} first.
 */
@NullMarked
package quern.planner.rules;

import org.jspecify.annotations.NullMarked;
