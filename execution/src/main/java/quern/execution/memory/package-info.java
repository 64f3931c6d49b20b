/**
 * Off-heap memory: Arrow buffers that are pooled, counted against the budget and freed with their
 * query. Read {@link quern.execution.memory.Buffer} first, then {@link
 * quern.execution.memory.Arena}. A {@link quern.execution.memory.Claim} tells an operator when to
 * spill.
 */
@NullMarked
package quern.execution.memory;

import org.jspecify.annotations.NullMarked;
