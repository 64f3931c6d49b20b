/**
 * The JDBC driver. Read {@link quern.jdbc.QuernDriver} first. A class named {@code Base...} holds
 * the methods of an interface that are constant, forward to another or refuse, so that its subclass
 * is only logic.
 */
@NullMarked
package quern.jdbc;

import org.jspecify.annotations.NullMarked;
