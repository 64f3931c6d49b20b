/**
 * Runs jobs in this process: cuts them into stages at shuffles, runs and retries their tasks, and
 * recomputes lost map outputs. Read {@link quern.rdd.scheduler.LocalBackend} first.
 */
@NullMarked
package quern.rdd.scheduler;

import org.jspecify.annotations.NullMarked;
