/** Functions of strings, which work on UTF-8 bytes wherever they can. */
@NullMarked
package quern.execution.function.text;

import org.jspecify.annotations.NullMarked;
