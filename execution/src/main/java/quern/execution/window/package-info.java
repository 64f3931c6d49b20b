/**
 * Window functions. Read {@link quern.execution.window.WindowSpec} for what can be asked, then
 * {@link quern.execution.window.WindowOperator} for how it is computed, and {@link
 * quern.execution.window.RangedWindow} for how tasks share a large partition.
 */
@NullMarked
package quern.execution.window;

import org.jspecify.annotations.NullMarked;
