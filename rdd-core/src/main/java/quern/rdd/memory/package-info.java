/** The count of bytes that a session may hold. Read {@link quern.rdd.memory.MemoryBudget} first. */
@NullMarked
package quern.rdd.memory;

import org.jspecify.annotations.NullMarked;
