/** Typed expression trees, as plans carry them. Read {@link quern.execution.expr.Expr} first. */
@NullMarked
package quern.execution.expr;

import org.jspecify.annotations.NullMarked;
