package quern;

import java.util.Arrays;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import quern.planner.session.Result;
import quern.rdd.CloseableIterator;

/** The rows of a result, each copied out of its batch. */
final class RowIterator implements CloseableIterator<Row> {
  private final Result result;
  private @Nullable Row pending;

  RowIterator(Result result) {
    this.result = result;
  }

  @Override
  public boolean hasNext() {
    if (pending == null && result.next()) {
      @Nullable Object[] values = new Object[result.schema().size()];
      for (int column = 0; column < values.length; column++) {
        values[column] = result.get(column);
      }
      pending = new Row(result.schema(), Arrays.asList(values));
    }
    return pending != null;
  }

  @Override
  public Row next() {
    Row row = hasNext() ? pending : null;
    if (row == null) {
      throw new NoSuchElementException();
    }
    pending = null;
    return row;
  }

  @Override
  public void close() {
    result.close();
  }
}
