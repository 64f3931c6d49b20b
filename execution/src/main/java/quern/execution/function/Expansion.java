package quern.execution.function;

import quern.execution.expr.Expr;

/**
 * A function in terms of others. Unlike a rewrite, it is hidden from planners, and each argument is
 * evaluated once.
 *
 * @param body an expression of {@link Arguments#expr}s
 */
public record Expansion(Expr body) implements Kernel {}
