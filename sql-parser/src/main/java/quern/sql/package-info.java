/**
 * Turns SQL text into a {@link quern.sql.Statement}, whose queries are the trees of {@link
 * quern.sql.tree}. Read {@link quern.sql.ParsedStatement} first.
 */
@NullMarked
package quern.sql;

import org.jspecify.annotations.NullMarked;
