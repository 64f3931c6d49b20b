package quern.formats.parquet;

import org.jspecify.annotations.Nullable;
import quern.formats.parquet.metadata.Bounds;
import quern.formats.parquet.metadata.ChunkStatistics;
import quern.formats.parquet.metadata.Column;

/** What a file's metadata says of some rows, for leaves that are outside any list. */
interface Evidence {
  Summary summary(Column leaf);

  /** False only if no row equals {@code value}, which is within the leaf's bounds. */
  default boolean mayHold(Column leaf, Object value) {
    return true;
  }

  /** The values of one leaf in some rows. */
  record Summary(@Nullable Bounds bounds, boolean mayHaveNulls, boolean allNull) {

    static Summary of(Column leaf, ChunkStatistics statistics, int rows) {
      int definition = leaf.depth().definition();

      return new Summary(
          Bounds.of(leaf, statistics),
          definition > 0 && statistics.nulls() != 0,
          definition > 0 && statistics.nulls() == rows);
    }
  }
}
