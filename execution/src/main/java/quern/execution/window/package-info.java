/**
 * Window functions. Read {@link quern.execution.window.WindowSpec} for what can be asked, then
 * {@link quern.execution.window.WindowOperator} for how it is computed.
 */
@NullMarked
package quern.execution.window;

import org.jspecify.annotations.NullMarked;
