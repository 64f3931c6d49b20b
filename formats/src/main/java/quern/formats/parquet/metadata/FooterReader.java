package quern.formats.parquet.metadata;

import static quern.formats.parquet.metadata.DamageException.check;
import static quern.formats.parquet.metadata.ThriftReader.END;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.formats.parquet.metadata.ParquetFile.RowGroup;
import quern.rdd.fs.FileStatus;
import quern.rdd.fs.OpenFile;

/** Reads the metadata at the end of a file, and checks it against the file's size. */
final class FooterReader {
  private static final int MAGIC_BYTES = 4;
  private static final int TAIL_BYTES = Integer.BYTES + MAGIC_BYTES;
  private static final int WINDOW_BYTES = 64 << 10;

  private final ThriftReader in;
  private final FileStatus status;
  private final long footerStart;

  private FooterReader(OpenFile file, FileStatus status, int length) {
    this.in = new ThriftReader(file, Math.min(length, WINDOW_BYTES));
    this.status = status;
    this.footerStart = status.size() - TAIL_BYTES - length;
    in.seek(footerStart, footerStart + length);
  }

  static ParquetFile read(OpenFile file, FileStatus status) {
    check(status.size() > 0, "the file is empty");
    check(status.size() > MAGIC_BYTES + TAIL_BYTES, "the file is too short");
    ByteBuffer tail = ByteBuffer.allocate(TAIL_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    file.readFully(status.size() - TAIL_BYTES, tail);
    String magic = new String(tail.array(), Integer.BYTES, MAGIC_BYTES, StandardCharsets.US_ASCII);
    if (magic.equals("PARE")) {
      throw QuernException.unsupported("The encrypted Parquet file " + status.path());
    }
    check(magic.equals("PAR1"), "it does not end in PAR1, so it is truncated or of another format");
    int length = tail.getInt(0);
    check(
        length > 0 && length <= status.size() - TAIL_BYTES - MAGIC_BYTES,
        "its footer is longer than the file");
    return new FooterReader(file, status, length).readFile();
  }

  private ParquetFile readFile() {
    List<SchemaElement> elements = List.of();
    List<RowGroup> groups = null;
    String writer = "";
    for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
      switch (id) {
        case 2 -> elements = in.readList(() -> SchemaElement.read(in));
        case 4 -> groups = in.readList(this::readRowGroup);
        case 6 -> writer = in.readString();
        case 8 -> throw QuernException.unsupported("The encrypted Parquet file " + status.path());
        default -> in.skip();
      }
    }
    if (groups == null) {
      throw new DamageException("its footer has no list of row groups");
    }
    SchemaReader schema = new SchemaReader(elements);
    List<Column> columns = schema.readColumns();
    List<RowGroup> kept = new ArrayList<>();
    for (RowGroup group : groups) {
      if (group.rows() > 0) {
        checkChunks(group, schema.leafCount());
        // These versions of Arrow's writer ordered decimals' bytes wrongly.
        kept.add(
            writer.startsWith("parquet-cpp version") ? withSignedOrder(group, columns) : group);
      }
    }
    return new ParquetFile(status, columns, kept);
  }

  private void checkChunks(RowGroup group, int leaves) {
    check(group.chunks().size() == leaves, "a row group's columns do not match the schema");
    for (ColumnChunk chunk : group.chunks()) {
      check(
          chunk.start() >= MAGIC_BYTES && chunk.start() < chunk.end() && chunk.end() <= footerStart,
          "a column chunk lies outside the file");
    }
  }

  private static RowGroup withSignedOrder(RowGroup group, List<Column> columns) {
    List<ColumnChunk> chunks = new ArrayList<>(group.chunks());
    for (Column column : columns) {
      if (column.conversion() == Conversion.BIG_ENDIAN) {
        ColumnChunk chunk = group.chunk(column);
        ChunkStatistics old = chunk.statistics();
        chunks.set(
            column.leaf(),
            new ColumnChunk(
                chunk.start(),
                chunk.end(),
                chunk.codec(),
                chunk.uncompressedBytes(),
                new ChunkStatistics(old.min(), old.max(), true, old.nulls(), old.distinct())));
      }
    }
    return new RowGroup(group.rows(), chunks);
  }

  private RowGroup readRowGroup() {
    List<ColumnChunk> chunks = List.of();
    long rows = -1;
    for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
      switch (id) {
        case 1 -> chunks = in.readList(this::readChunk);
        case 3 -> rows = in.readLong();
        default -> in.skip();
      }
    }
    check(rows >= 0, "a row group has no count of rows");
    if (rows > Integer.MAX_VALUE) {
      throw new QuernException(
          ErrorCode.LIMIT_EXCEEDED,
          status.path()
              + " has a row group of "
              + rows
              + " rows, and the limit is "
              + Integer.MAX_VALUE);
    }
    return new RowGroup((int) rows, chunks);
  }

  private ColumnChunk readChunk() {
    ColumnChunk chunk = null;
    for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
      if (id == 1) {
        check(in.readString().isEmpty(), "it describes the data of other files");
      } else if (id == 3) {
        chunk = readChunkMetadata();
      } else {
        in.skip();
      }
    }
    if (chunk == null) {
      throw new DamageException("a column chunk has no metadata");
    }
    return chunk;
  }

  private ColumnChunk readChunkMetadata() {
    int codec = -1;
    long uncompressed = 0;
    long compressed = 0;
    long dataStart = 0;
    long dictionaryStart = 0;
    ChunkStatistics statistics = ChunkStatistics.NONE;
    for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
      switch (id) {
        case 4 -> codec = in.readInt();
        case 6 -> uncompressed = in.readLong();
        case 7 -> compressed = in.readLong();
        case 9 -> dataStart = in.readLong();
        case 11 -> dictionaryStart = in.readLong();
        case 12 -> statistics = ChunkStatistics.read(in);
        default -> in.skip();
      }
    }
    // Some writers give 0 for the dictionary's place, whether or not there is one.
    long start = dictionaryStart > 0 ? Math.min(dictionaryStart, dataStart) : dataStart;
    return new ColumnChunk(start, start + compressed, codec, uncompressed, statistics);
  }
}
