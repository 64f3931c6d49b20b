package quern.rdd;

/**
 * What a cluster offers at the moment, for planning.
 *
 * @param slots how many tasks it runs at once
 * @param executorSlots how many of them share one process
 * @param executorBytes the memory budget of such a process
 */
public record Cluster(int slots, int executorSlots, long executorBytes) {}
