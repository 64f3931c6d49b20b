package quern.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.source.TableSource;
import quern.formats.FilesTest;
import quern.formats.Scans;

class DamagedFileTest extends FilesTest {
  @Test
  void namesAFileThatIsEmptyTruncatedOrNotParquet() throws Exception {
    byte[] whole = Files.readAllBytes(write("a.parquet", "SELECT 1 AS k"));
    assertFails(
        () -> read("empty.parquet", new byte[0]),
        ErrorCode.CORRUPT_FILE,
        "empty.parquet",
        "is empty");
    assertFails(
        () -> read("cut.parquet", Arrays.copyOf(whole, whole.length - 1)),
        ErrorCode.CORRUPT_FILE,
        "cut.parquet",
        "truncated");
    assertFails(
        () -> read("tail.parquet", Arrays.copyOfRange(whole, 60, whole.length)),
        ErrorCode.CORRUPT_FILE,
        "tail.parquet");
    assertFails(
        () -> read("text.parquet", "name,age\nAda,36\n".getBytes(StandardCharsets.UTF_8)),
        ErrorCode.CORRUPT_FILE,
        "another format");
  }

  /** With assertions on, a buffer fails any access out of its bounds. */
  @ParameterizedTest
  @CsvSource({
    "V1, uncompressed, 9",
    "V2, uncompressed, 900",
    "V1, snappy, 900",
    "V2, zstd, 9",
    "V1, gzip, 900"
  })
  void aChangedByteGivesRowsOrAnErrorThatNamesTheFile(String version, String codec, int distinct)
      throws Exception {
    String query = ParquetTypesTest.EVERY_TYPE.formatted("range % 7 = 0", distinct, 60);
    byte[] whole =
        Files.readAllBytes(
            write("a.parquet", query, "PARQUET_VERSION " + version, "COMPRESSION " + codec));
    Random random = new Random(distinct);
    int refused = 0;
    for (int i = 0; i < Integer.getInteger("mutations", 200); i++) {
      byte[] changed = whole.clone();
      for (int left = 1 + random.nextInt(3); left > 0; left--) {
        changed[random.nextInt(changed.length)] =
            (byte) (random.nextBoolean() ? random.nextInt() : -1);
      }
      try {
        read(i + ".parquet", changed);
      } catch (QuernException e) {
        assertThat(e.code()).isIn(ErrorCode.CORRUPT_FILE, ErrorCode.UNSUPPORTED_FEATURE);
        assertThat(e).hasMessageContaining(i + ".parquet");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(20);
  }

  private void read(String name, byte[] content) throws IOException {
    TableSource table = scans.open(Files.write(folder.resolve(name), content));
    scans.rows(table, Scans.all(table));
  }
}
