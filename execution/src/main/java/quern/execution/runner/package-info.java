/**
 * Places shuffles in a plan and runs it stage by stage, planning again with each stage's real size.
 * Read {@link quern.execution.runner.QueryRunner} first.
 */
@NullMarked
package quern.execution.runner;

import org.jspecify.annotations.NullMarked;
