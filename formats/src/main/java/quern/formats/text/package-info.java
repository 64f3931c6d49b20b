/**
 * What CSV and JSON share: cutting files into pieces, the survey that infers types, and reading
 * blocks of records into batches. Read {@link quern.formats.text.TextFormat} first.
 */
@NullMarked
package quern.formats.text;

import org.jspecify.annotations.NullMarked;
