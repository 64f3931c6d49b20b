package quern.rdd;

import org.jspecify.annotations.Nullable;

/**
 * Who asked for a job.
 *
 * @param cancellation stops the job; all jobs of one query have the same
 * @param group as {@link RddSession#setJobGroup} set it on the calling thread, with its description
 */
public record JobInfo(
    Cancellation cancellation,
    CallSite callSite,
    @Nullable String group,
    @Nullable String description) {}
