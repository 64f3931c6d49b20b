/**
 * Runs statements: the path from text to rows, the commands, the settings and the tables in memory.
 * The Java API, the JDBC driver and the shell all stand on it. Read {@link
 * quern.planner.session.Session} first.
 */
@NullMarked
package quern.planner.session;

import org.jspecify.annotations.NullMarked;
