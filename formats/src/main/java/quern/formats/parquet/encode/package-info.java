/**
 * Turns batches into Parquet's row groups. Read {@link quern.formats.parquet.encode.ParquetEncoder}
 * first, and then {@code ChunkWriter}, which makes the pages of one column.
 */
@NullMarked
package quern.formats.parquet.encode;

import org.jspecify.annotations.NullMarked;
