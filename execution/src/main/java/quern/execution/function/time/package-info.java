/**
 * Dates, timestamps and intervals. Calendar arithmetic works on local time: a TIMESTAMP goes
 * through the session's {@link quern.execution.function.time.Zone} first. Read {@link
 * quern.execution.function.time.Dates} first.
 */
@NullMarked
package quern.execution.function.time;

import org.jspecify.annotations.NullMarked;
