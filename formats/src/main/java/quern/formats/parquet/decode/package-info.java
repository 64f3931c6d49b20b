/**
 * Turns the pages of one column into vectors. A loaded page gives any of its rows in any number of
 * reads, so that a scan decodes only what passes its filters. Read {@link
 * quern.formats.parquet.decode.FieldReader} first.
 *
 * <p>Buffers are unchecked outside tests: every length, offset and index that comes from a file is
 * checked here before it is used. Loops may read a word past a checked end, into a buffer's
 * padding.
 */
@NullMarked
package quern.formats.parquet.decode;

import org.jspecify.annotations.NullMarked;
