/**
 * Gives a syntax tree its meaning: resolves names, checks types and builds Calcite's algebra. Read
 * {@link quern.planner.analysis.Analyzer} first.
 *
 * <pre>
 * frame        binds the steps of DataFrames, each as the clause that it stands for
 * query        binds each clause in SQL's order, and gives a Relation: a plan and its columns' names
 * expression   binds an expression in a Scope; the function registry decides every type
 * scope        says what a name means at each place, and what a subquery takes from around it
 * plan         holds what has been bound, and at the end turns it into Calcite's nodes
 * </pre>
 *
 * <p>Each package uses only those below it. While a statement is bound, a column is a symbol,
 * unique in the statement, and not a position in a row. So an expression stays valid as joins,
 * aggregates and windows are put beneath it, and positions are worked out once, at the end.
 */
@NullMarked
package quern.planner.analysis;

import org.jspecify.annotations.NullMarked;
