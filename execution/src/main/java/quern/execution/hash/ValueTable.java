package quern.execution.hash;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.DataType;
import quern.execution.vector.Bytes;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/** Numbers the distinct values of one column of varying width, NULL among them. */
final class ValueTable implements AutoCloseable {
  /** A dictionary up to this size is worth a table of its ids even if few rows use it. */
  private static final int SMALL_DICTIONARY = 1 << 16;

  private static final int UNSEEN = -1;

  private final DataType type;
  private final Allocator allocator;
  private final Slots slots;
  private Buffer offsets;
  private Buffer bytes;
  private int size;
  private int nullId = UNSEEN;
  private @Nullable Vector dictionary;
  private int[] dictionaryIds = {};

  ValueTable(DataType type, Allocator allocator) {
    this.type = type;
    this.allocator = allocator;
    this.slots = new Slots(allocator);
    this.offsets = allocator.allocateZeroed(4);
    this.bytes = allocator.allocate(0);
  }

  int size() {
    return size;
  }

  void assign(Vector values, int rows, int[] ids) {
    slots.reserve((long) size + rows);
    offsets = allocator.grow(offsets, 4 * (size + 1L), 4 * (size + 1L + rows));
    try (Vector encoded = OrderedBytes.encode(values, allocator)) {
      if (encoded.isDictionary() && encoded.values().length() <= SMALL_DICTIONARY) {
        assignByDictionary(encoded, rows, ids);
      } else {
        for (int row = 0; row < rows; row++) {
          ids[row] = idOf(encoded, row);
        }
      }
    }
  }

  /** The values with these ids. */
  Vector values(int[] ids, int count) {
    VectorBuilder builder = new VectorBuilder(type, count, allocator);
    for (int i = 0; i < count; i++) {
      int start = offsets.getInt(ids[i]);
      if (ids[i] == nullId) {
        builder.appendNull();
      } else {
        OrderedBytes.decode(bytes, start, offsets.getInt(ids[i] + 1L) - start, builder);
      }
    }
    return builder.build();
  }

  @Override
  public void close() {
    slots.close();
    offsets.close();
    bytes.close();
    if (dictionary != null) {
      dictionary.close();
    }
  }

  private void assignByDictionary(Vector values, int rows, int[] ids) {
    int[] known = idsOf(values.values());
    Buffer indices = values.indices();
    int allIds = 0;
    for (int row = 0; row < rows; row++) {
      ids[row] = known[indices.getInt(row)];
      allIds |= ids[row];
    }
    for (int row = 0; (allIds < 0 || values.mayHaveNulls()) && row < rows; row++) {
      if (values.isNull(row)) {
        ids[row] = idOf(values, row);
      } else if (ids[row] == UNSEEN) {
        int index = indices.getInt(row);
        known[index] = known[index] == UNSEEN ? idOf(values, row) : known[index];
        ids[row] = known[index];
      }
    }
  }

  private int[] idsOf(Vector entries) {
    if (entries != dictionary) {
      if (dictionary != null) {
        dictionary.close();
      }
      dictionary = entries.retain();
      if (dictionaryIds.length < entries.length()) {
        dictionaryIds = new int[entries.length()];
      }
      Arrays.fill(dictionaryIds, 0, entries.length(), UNSEEN);
    }
    return dictionaryIds;
  }

  private int idOf(Vector values, int row) {
    if (values.isNull(row)) {
      if (nullId == UNSEEN) {
        nullId = add(values.data(), 0, 0);
      }
      return nullId;
    }
    Buffer data = values.data();
    int start = values.start(row);
    int length = values.end(row) - start;
    long hash = Bytes.hash(data, start, length);
    Buffer entries = slots.entries();
    for (long slot = hash >>> slots.shift(); ; slot = (slot + 1) & slots.mask()) {
      long entry = entries.getLong(slot);
      if (entry == 0) {
        entries.setLong(slot, Slots.entry(hash, size));
        return add(data, start, length);
      }
      if (Slots.sameHash(entry, hash) && holds(Slots.id(entry), data, start, length)) {
        return Slots.id(entry);
      }
    }
  }

  private boolean holds(int id, Buffer data, int start, int length) {
    int stored = offsets.getInt(id);
    return offsets.getInt(id + 1L) - stored == length
        && Bytes.equal(bytes, stored, data, start, length);
  }

  private int add(Buffer data, int start, int length) {
    long used = offsets.getInt(size);
    if (used + length > Integer.MAX_VALUE) {
      throw new QuernException(
          ErrorCode.LIMIT_EXCEEDED, "One partition has over 2 GB of distinct " + type + " keys");
    }
    bytes = allocator.grow(bytes, used, used + length);
    bytes.appendFrom(used, data, start, length);
    offsets.setInt(size + 1L, (int) used + length);
    return size++;
  }
}
