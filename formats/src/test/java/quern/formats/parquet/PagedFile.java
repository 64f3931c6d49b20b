package quern.formats.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/**
 * Writes what DuckDB does not: one row group of BIGINT columns with many pages of both versions,
 * which have checksums and fall back from a dictionary to plain values.
 */
final class PagedFile {
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
  private static final int MOST_ENTRIES = 200;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final List<SchemaElement> schema = new ArrayList<>(List.of(new SchemaElement("root")));
  private final List<ColumnChunk> chunks = new ArrayList<>();
  private int rows;

  PagedFile() {
    out.writeBytes(MAGIC);
  }

  /** Where the next column starts. */
  int position() {
    return out.size();
  }

  PagedFile column(String name, int pageRows, List<Long> values) throws IOException {
    int start = out.size();
    rows = values.size();
    List<Long> dictionary =
        values.stream().filter(Objects::nonNull).distinct().limit(MOST_ENTRIES).toList();
    page(
        new PageHeader(PageType.DICTIONARY_PAGE, 0, 0)
            .setDictionary_page_header(new DictionaryPageHeader(dictionary.size(), Encoding.PLAIN)),
        plain(dictionary));
    for (int first = 0; first < rows; first += pageRows) {
      dataPage(
          values.subList(first, Math.min(rows, first + pageRows)),
          dictionary,
          first / pageRows % 2 == 1);
    }
    schema.add(
        new SchemaElement(name)
            .setType(Type.INT64)
            .setRepetition_type(FieldRepetitionType.OPTIONAL));
    return chunk(name, start, rows);
  }

  /**
   * Adds a column with one leaf within lists, in pages of two entries. Its values are 1, 2 and so
   * on.
   *
   * @param defined the level of an entry that has a value
   * @param bitPacked whether the levels are in the old encoding, with 1 and 2 bits
   */
  PagedFile nested(
      List<SchemaElement> elements,
      int[] repetitions,
      int[] definitions,
      int defined,
      boolean bitPacked)
      throws IOException {
    int start = out.size();
    long next = 1;
    for (int first = 0; first < definitions.length; first += 2) {
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      body.writeBytes(twoLevels(repetitions[first], repetitions[first + 1], bitPacked ? 1 : 0));
      body.writeBytes(twoLevels(definitions[first], definitions[first + 1], bitPacked ? 2 : 0));
      for (int entry = first; entry < first + 2; entry++) {
        body.writeBytes(plain(definitions[entry] == defined ? List.of(next++) : List.of()));
      }
      Encoding levels = bitPacked ? Encoding.BIT_PACKED : Encoding.RLE;
      page(
          new PageHeader(PageType.DATA_PAGE, 0, 0)
              .setData_page_header(new DataPageHeader(2, Encoding.PLAIN, levels, levels)),
          body.toByteArray());
    }
    schema.addAll(elements);
    return chunk(elements.get(0).name, start, definitions.length);
  }

  private static byte[] twoLevels(int first, int second, int packedBits) {
    return packedBits > 0
        ? new byte[] {(byte) ((first << (8 - packedBits)) | (second << (8 - 2 * packedBits)))}
        : new byte[] {4, 0, 0, 0, 2, (byte) first, 2, (byte) second};
  }

  private PagedFile chunk(String name, int start, int entries) {
    int size = out.size() - start;
    chunks.add(
        new ColumnChunk(start)
            .setMeta_data(
                new ColumnMetaData(
                    Type.INT64,
                    List.of(),
                    List.of(name),
                    CompressionCodec.UNCOMPRESSED,
                    entries,
                    size,
                    size,
                    start)));
    return this;
  }

  Path write(Path file) throws IOException {
    int start = out.size();
    schema.get(0).setNum_children(chunks.size());
    Util.writeFileMetaData(
        new FileMetaData(1, schema, rows, List.of(new RowGroup(chunks, start, rows))), out);
    out.writeBytes(littleEndian(out.size() - start));
    out.writeBytes(MAGIC);
    return Files.write(file, out.toByteArray());
  }

  private void dataPage(List<Long> values, List<Long> dictionary, boolean secondVersion)
      throws IOException {
    List<Long> present = values.stream().filter(Objects::nonNull).toList();
    boolean ids = dictionary.containsAll(present);
    Encoding encoding = ids ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
    byte[] levels = runsOfOne(values.stream().map(value -> value == null ? 0 : 1).toList());
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    body.writeBytes(secondVersion ? new byte[0] : littleEndian(levels.length));
    body.writeBytes(levels);
    if (ids) {
      body.write(Byte.SIZE);
      body.writeBytes(runsOfOne(present.stream().map(dictionary::indexOf).toList()));
    } else {
      body.writeBytes(plain(present));
    }
    int count = values.size();
    page(
        secondVersion
            ? new PageHeader(PageType.DATA_PAGE_V2, 0, 0)
                .setData_page_header_v2(
                    new DataPageHeaderV2(
                        count, count - present.size(), count, encoding, levels.length, 0))
            : new PageHeader(PageType.DATA_PAGE, 0, 0)
                .setData_page_header(
                    new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE)),
        body.toByteArray());
  }

  private void page(PageHeader header, byte[] body) throws IOException {
    CRC32 checksum = new CRC32();
    checksum.update(body);
    Util.writePageHeader(
        header
            .setCompressed_page_size(body.length)
            .setUncompressed_page_size(body.length)
            .setCrc((int) checksum.getValue()),
        out);
    out.writeBytes(body);
  }

  private static byte[] runsOfOne(List<Integer> values) {
    ByteBuffer bytes = ByteBuffer.allocate(2 * values.size());
    values.forEach(value -> bytes.put((byte) 2).put(value.byteValue()));
    return bytes.array();
  }

  private static byte[] plain(List<Long> values) {
    ByteBuffer bytes =
        ByteBuffer.allocate(Long.BYTES * values.size()).order(ByteOrder.LITTLE_ENDIAN);
    values.forEach(bytes::putLong);
    return bytes.array();
  }

  private static byte[] littleEndian(int value) {
    return ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(value).array();
  }
}
