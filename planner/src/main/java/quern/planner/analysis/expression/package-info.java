/**
 * Turns the syntax of an expression into a typed expression over symbols. Read {@link
 * quern.planner.analysis.expression.ExpressionBinder} first.
 */
@NullMarked
package quern.planner.analysis.expression;

import org.jspecify.annotations.NullMarked;
