/** Operators that handle each batch on its own and hold none. */
@NullMarked
package quern.execution.rowwise;

import org.jspecify.annotations.NullMarked;
