/**
 * The wider range of string functions: searching and editing, URLs, encodings and formats. Those
 * that most queries use are in {@code quern.execution.function.text}. Read {@link
 * quern.execution.function.string.StringEdits} first.
 */
@NullMarked
package quern.execution.function.string;

import org.jspecify.annotations.NullMarked;
