package quern.formats.parquet.metadata;

import java.io.Serializable;

/**
 * One leaf's pages in one row group.
 *
 * @param start the place of its first page in the file
 * @param codec the format's number for its compression
 */
public record ColumnChunk(
    long start, long end, int codec, long uncompressedBytes, ChunkStatistics statistics)
    implements Serializable {}
