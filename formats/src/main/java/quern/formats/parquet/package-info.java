/**
 * Parquet files as a table: their schema, statistics and splits, and the scan that filters rows
 * before it decodes the rest of them. Read {@link quern.formats.parquet.ParquetTable} first.
 */
@NullMarked
package quern.formats.parquet;

import org.jspecify.annotations.NullMarked;
