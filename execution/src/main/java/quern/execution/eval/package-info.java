/**
 * Evaluates expressions on batches. Read {@link quern.execution.eval.Projector} and {@link
 * quern.execution.eval.Selector} first, then {@code Compiler}.
 *
 * <p>An expression becomes a tree of {@code Evaluator}s, which give values, and {@code RowFilter}s,
 * which narrow a selection. Control flow works on selections, so that an operand sees only the rows
 * that reach it. Between those joints, fixed-width operations are fused into generated loops.
 */
@NullMarked
package quern.execution.eval;

import org.jspecify.annotations.NullMarked;
