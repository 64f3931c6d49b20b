package quern.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** A test that writes files into a folder of its own and scans them. */
public abstract class FilesTest {
  @TempDir protected Path folder;
  @AutoClose protected final Scans scans = new Scans();
  @AutoClose protected DuckDb duckDb;

  @BeforeEach
  void connect() throws SQLException {
    duckDb = new DuckDb();
  }

  protected Path write(String name, String query, String... options)
      throws SQLException, IOException {
    return duckDb.write(folder.resolve(name), query, options);
  }

  protected static void assertFails(ThrowingCallable action, ErrorCode code, String... facts) {
    assertThatThrownBy(action)
        .isInstanceOfSatisfying(QuernException.class, e -> assertThat(e.code()).isEqualTo(code))
        .hasMessageContainingAll(facts);
  }

  /** Names the first row that differs, where a whole list would be too long to read. */
  protected static void assertSameRows(List<List<Object>> actual, List<List<Object>> expected) {
    for (int row = 0; row < Math.min(actual.size(), expected.size()); row++) {
      if (!actual.get(row).equals(expected.get(row))) {
        assertThat(actual.get(row)).as("row %d", row).isEqualTo(expected.get(row));
      }
    }
    assertThat(actual.size()).isEqualTo(expected.size());
  }
}
