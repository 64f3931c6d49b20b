package quern.rdd;

import org.jspecify.annotations.Nullable;
import quern.rdd.memory.MemoryBudget;
import quern.rdd.spill.SpillFolder;

/** What a {@link Backend} lends to the tasks of one process. Outside a job, two parts are null. */
public record TaskEnvironment(
    MemoryBudget memory,
    SpillFolder spills,
    @Nullable ShuffleReader shuffles,
    @Nullable PartitionCache cache) {}
