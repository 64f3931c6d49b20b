package quern;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes rows, for a DataFrame whose schema is given beside them. */
public final class RowFactory {
  private RowFactory() {}

  /** A row of these values, any of which may be null. */
  public static Row create(@Nullable Object @Nullable ... values) {
    return new Row(null, Arrays.asList(values == null ? new Object[1] : values.clone()));
  }
}
