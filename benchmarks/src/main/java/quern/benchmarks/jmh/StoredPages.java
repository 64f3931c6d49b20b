package quern.benchmarks.jmh;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.xerial.snappy.Snappy;

/** The pages of a Snappy Parquet file in memory, found and decompressed without Quern's code. */
final class StoredPages {
  /** The footer's length and the closing magic number. */
  private static final int TAIL = 8;

  private final List<ByteBuffer> pages = new ArrayList<>();
  private final ByteBuffer output;

  StoredPages(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int footer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - TAIL);
    int largest = 0;
    FileMetaData metaData =
        Util.readFileMetaData(
            new ByteArrayInputStream(bytes, bytes.length - TAIL - footer, footer));
    for (RowGroup group : requireNonNull(metaData.getRow_groups())) {
      for (ColumnChunk column : requireNonNull(group.getColumns())) {
        ColumnMetaData chunk = requireNonNull(column.getMeta_data());
        long start =
            chunk.isSetDictionary_page_offset()
                ? chunk.getDictionary_page_offset()
                : chunk.getData_page_offset();
        ByteArrayInputStream in =
            new ByteArrayInputStream(bytes, (int) start, (int) chunk.getTotal_compressed_size());
        while (in.available() > 0) {
          PageHeader header = Util.readPageHeader(in);
          byte[] page = in.readNBytes(header.getCompressed_page_size());
          pages.add(ByteBuffer.allocateDirect(page.length).put(page).flip());
          largest = Math.max(largest, header.getUncompressed_page_size());
        }
      }
    }
    output = ByteBuffer.allocateDirect(largest);
  }

  /** Runs the native Snappy library over every page, and counts the bytes. */
  long decompress() throws IOException {
    long bytes = 0;
    for (ByteBuffer page : pages) {
      bytes += Snappy.uncompress(page, output.clear());
    }
    return bytes;
  }
}
