package quern.formats.parquet.metadata;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import quern.execution.type.Binary;

/**
 * What a writer recorded about a chunk's values. A count is negative if it is unknown.
 *
 * @param min a lower bound in the plain encoding, which need not be one of the values
 * @param signedOrder whether the bounds are of the old kind, which took every type as signed
 */
public record ChunkStatistics(
    @Nullable Binary min, @Nullable Binary max, boolean signedOrder, long nulls, long distinct)
    implements Serializable {
  static final ChunkStatistics NONE = new ChunkStatistics(null, null, false, -1, -1);

  static ChunkStatistics read(ThriftReader in) {
    // The old maximum and minimum are fields 1 and 2, and the new ones 5 and 6.
    @Nullable Binary[] bounds = new Binary[7];
    long nulls = -1;
    long distinct = -1;
    for (int id = in.nextField(0); id != ThriftReader.END; id = in.nextField(id)) {
      switch (id) {
        case 1, 2, 5, 6 -> bounds[id] = new Binary(in.readBinary());
        case 3 -> nulls = in.readLong();
        case 4 -> distinct = in.readLong();
        default -> in.skip();
      }
    }
    boolean old = bounds[5] == null || bounds[6] == null;
    return new ChunkStatistics(bounds[old ? 2 : 6], bounds[old ? 1 : 5], old, nulls, distinct);
  }
}
