package quern.formats.parquet.decode;

import static quern.formats.parquet.metadata.DamageException.check;

import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.formats.parquet.metadata.ColumnChunk;
import quern.formats.parquet.metadata.PageHeader;
import quern.formats.parquet.metadata.ThriftReader;
import quern.rdd.fs.FileStatus;
import quern.rdd.fs.OpenFile;

/** Fetches the pages of one open file, for all the columns that one task reads. */
public final class PageSource implements AutoCloseable {
  /** Enough for a header in one read, unless it has long statistics. */
  private static final int HEADER_BYTES = 256;

  private final FileStatus status;
  private final OpenFile file;
  private final ThriftReader headers;
  private final Scratch stored;

  public PageSource(FileStatus status, Allocator allocator) {
    this.status = status;
    this.file = status.open();
    this.headers = new ThriftReader(file, HEADER_BYTES);
    this.stored = new Scratch(allocator);
  }

  public FileStatus status() {
    return status;
  }

  PageHeader readHeader(long position, ColumnChunk chunk) {
    return PageHeader.read(headers, position, chunk.end());
  }

  /** A page's bytes as stored, valid until the next call. */
  Input readBody(PageHeader header) {
    int length = header.storedBytes();
    Buffer body = stored.reserve(length);
    ByteBuffer view = body.asByteBuffer(0, length);
    file.readFully(header.bodyStart(), view);
    if (header.checksum().isPresent()) {
      CRC32 checksum = new CRC32();
      checksum.update(view.flip());
      check(
          (int) checksum.getValue() == header.checksum().getAsInt(),
          "a page does not match its checksum");
    }
    return new Input(body, 0, length);
  }

  @Override
  public void close() {
    stored.close();
    file.close();
  }
}
