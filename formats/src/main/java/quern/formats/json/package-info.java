/**
 * JSON files: a record a line, or an array of records. Read {@link quern.formats.json.JsonFormat}
 * first.
 */
@NullMarked
package quern.formats.json;

import org.jspecify.annotations.NullMarked;
