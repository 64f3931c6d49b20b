package quern.execution.hash;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.DataType;
import quern.execution.vector.Bitmaps;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;

/**
 * Numbers the distinct rows of some key columns from 0, in the order of their first sight. NULL
 * equals NULL, NaN equals NaN, and -0.0 is 0.0. Without keys, every row is in group 0.
 *
 * <p>Keys are packed into a few words. They gain words for NULL flags only when a NULL shows up.
 */
public final class GroupTable implements AutoCloseable {
  private final Allocator allocator;
  private final KeyColumn[] columns;
  private final int valueWords;

  /** Set if the only key varies in width: its ids are then the groups. */
  private final @Nullable ValueTable onlyKey;

  private WordTable table;
  private long[] packed = {};

  public GroupTable(List<DataType> keyTypes, ExecContext context) {
    allocator = context.allocator();
    columns = new KeyColumn[keyTypes.size()];
    int halfWords = 0;
    for (boolean wholeWords : new boolean[] {true, false}) {
      for (int i = 0; i < columns.length; i++) {
        int size = KeyColumn.halfWords(keyTypes.get(i));
        if ((size > 1) == wholeWords) {
          columns[i] = new KeyColumn(keyTypes.get(i), halfWords, allocator);
          halfWords += size;
        }
      }
    }
    valueWords = Math.max(1, (halfWords + 1) / 2);
    onlyKey = columns.length == 1 ? columns[0].values() : null;
    table = new WordTable(valueWords, allocator);
  }

  /** Writes the group of each row to {@code groups}. */
  public void assign(Vector[] keys, int rows, int[] groups) {
    if (columns.length == 0) {
      Arrays.fill(groups, 0, rows, 0);
    } else if (onlyKey != null) {
      onlyKey.assign(keys[0], rows, groups);
    } else {
      pack(keys, rows, groups);
      table.assign(packed, rows, groups);
    }
  }

  /** The number of groups, which without keys is 1 from the start. */
  public int size() {
    if (columns.length == 0) {
      return 1;
    }
    return onlyKey != null ? onlyKey.size() : table.size();
  }

  /** The keys of {@code count} groups. */
  public Vector[] keys(int first, int count) {
    if (onlyKey != null) {
      return new Vector[] {onlyKey.values(Gather.sequence(first, count), count)};
    }
    Vector[] keys = new Vector[columns.length];
    Arrays.setAll(keys, i -> columns[i].unpack(table, first, count, validity(i, first, count)));
    return keys;
  }

  @Override
  public void close() {
    table.close();
    for (KeyColumn column : columns) {
      column.close();
    }
  }

  private void pack(Vector[] keys, int rows, int[] scratch) {
    for (int i = 0; i < columns.length && table.width() == valueWords; i++) {
      if (needsNullFlags(keys, i)) {
        addNullWords();
      }
    }
    int width = table.width();
    if (packed.length < rows * width) {
      packed = new long[rows * width];
    }
    Arrays.fill(packed, 0, rows * width, 0);
    for (int i = 0; i < columns.length; i++) {
      columns[i].pack(keys[i], rows, packed, width, scratch);
      if (needsNullFlags(keys, i)) {
        flagNulls(keys[i], i, rows, width);
      }
    }
  }

  private boolean needsNullFlags(Vector[] keys, int column) {
    return keys[column].mayHaveNulls() && columns[column].values() == null;
  }

  private void flagNulls(Vector key, int column, int rows, int width) {
    for (int row = 0; row < rows; row++) {
      packed[row * width + valueWords + column / 64] |= (key.isNull(row) ? 1L : 0L) << column;
    }
  }

  private void addNullWords() {
    WordTable wider = new WordTable(valueWords + (columns.length + 63) / 64, allocator);
    long[] key = new long[wider.width()];
    int[] id = new int[1];
    for (int group = 0; group < table.size(); group++) {
      for (int i = 0; i < valueWords; i++) {
        key[i] = table.word(group, i);
      }
      wider.assign(key, 1, id);
    }
    table.close();
    table = wider;
  }

  private @Nullable Buffer validity(int column, int first, int count) {
    Buffer validity = null;
    for (int i = 0; i < count && table.width() > valueWords; i++) {
      if (((table.word(first + i, valueWords + column / 64) >>> column) & 1) != 0) {
        validity = validity == null ? Bitmaps.allSet(count, allocator) : validity;
        validity.clearBit(i);
      }
    }
    return validity;
  }
}
