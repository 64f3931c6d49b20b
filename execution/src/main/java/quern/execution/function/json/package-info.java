/**
 * Functions that read and write JSON and CSV in strings. Read {@link
 * quern.execution.function.json.JsonFunctions} first.
 */
@NullMarked
package quern.execution.function.json;

import org.jspecify.annotations.NullMarked;
