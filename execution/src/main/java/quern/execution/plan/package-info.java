/**
 * The physical plan: a tree of serializable steps, each of which says how its input must be
 * partitioned, how its output is, and which RDD runs it. No step adds a shuffle for itself. Read
 * {@link quern.execution.plan.Plan} and {@link quern.execution.plan.Step} first.
 */
@NullMarked
package quern.execution.plan;

import org.jspecify.annotations.NullMarked;
