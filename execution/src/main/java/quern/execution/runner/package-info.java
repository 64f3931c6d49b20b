/**
 * Runs a plan stage by stage. After each, {@code adaptive} corrects the rest and {@code placement}
 * places its shuffles again. Read {@link quern.execution.runner.QueryRunner} first.
 */
@NullMarked
package quern.execution.runner;

import org.jspecify.annotations.NullMarked;
