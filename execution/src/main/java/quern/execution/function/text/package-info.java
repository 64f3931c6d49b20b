/**
 * The string functions that most queries use, LIKE among them, and the means by which all of them
 * work on UTF-8 where it lies. Read {@link quern.execution.function.text.CommonStrings} first.
 */
@NullMarked
package quern.execution.function.text;

import org.jspecify.annotations.NullMarked;
