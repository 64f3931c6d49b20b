package quern.execution.runner.placement;

import quern.execution.QuerySettings;

/**
 * The choices that shape how a plan runs.
 *
 * @param broadcastLimit the bytes up to which a join's build side is broadcast; 0 forbids it
 * @param runtimeFilters whether joins hand their keys to the scans on their other side
 * @param adaptive whether real sizes change a join's build side and the number of partitions
 */
public record RunOptions(
    QuerySettings settings, long broadcastLimit, boolean runtimeFilters, boolean adaptive) {}
