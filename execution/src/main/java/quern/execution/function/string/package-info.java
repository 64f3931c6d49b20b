/**
 * The wider range of string functions: searching and editing, URLs, encodings, formats and hashes.
 * Those that most queries use work on UTF-8 bytes where they lie. Read {@link
 * quern.execution.function.string.StringEdits} first.
 */
@NullMarked
package quern.execution.function.string;

import org.jspecify.annotations.NullMarked;
