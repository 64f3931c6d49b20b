package quern.formats.parquet.metadata;

import static quern.formats.parquet.metadata.DamageException.check;
import static quern.formats.parquet.metadata.ThriftReader.END;

import java.util.OptionalInt;

/** The header of one page, whose sizes fit each other and the page's chunk. */
public final class PageHeader {
  private static final int DATA = 0;
  private static final int DICTIONARY = 2;
  private static final int DATA_V2 = 3;

  private int type = -1;
  private long bodyStart;
  private int storedBytes = -1;
  private int uncompressedBytes = -1;
  private OptionalInt checksum = OptionalInt.empty();
  private int values = -1;
  private Encoding encoding = Encoding.PLAIN;
  private Encoding levelEncoding = Encoding.RLE;
  private int definitionBytes;
  private int repetitionBytes;
  private boolean compressed = true;

  private PageHeader() {}

  public static PageHeader read(ThriftReader in, long start, long chunkEnd) {
    check(start < chunkEnd, "a column has fewer values than its row group has rows");
    in.seek(start, chunkEnd);
    PageHeader header = new PageHeader();
    for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
      switch (id) {
        case 1 -> header.type = in.readInt();
        case 2 -> header.uncompressedBytes = in.readInt();
        case 3 -> header.storedBytes = in.readInt();
        case 4 -> header.checksum = OptionalInt.of(in.readInt());
        case 5 -> header.readFirstVersion(in, true);
        case 7 -> header.readFirstVersion(in, false);
        case 8 -> header.readSecondVersion(in);
        default -> in.skip();
      }
    }
    header.bodyStart = in.position();
    header.checkSizes(chunkEnd);
    return header;
  }

  public boolean isDictionary() {
    return type == DICTIONARY;
  }

  public boolean isData() {
    return type == DATA || type == DATA_V2;
  }

  /** Whether the levels come first and uncompressed, without a length of their own. */
  public boolean isSecondVersion() {
    return type == DATA_V2;
  }

  public long bodyStart() {
    return bodyStart;
  }

  public int storedBytes() {
    return storedBytes;
  }

  public int uncompressedBytes() {
    return uncompressedBytes;
  }

  /** The CRC-32 of the stored bytes. */
  public OptionalInt checksum() {
    return checksum;
  }

  /** The values, counting NULLs. */
  public int values() {
    return values;
  }

  public Encoding encoding() {
    return encoding;
  }

  public Encoding levelEncoding() {
    return levelEncoding;
  }

  /** Where a second-version page's definition levels start. */
  public int repetitionBytes() {
    return repetitionBytes;
  }

  /** The size of both kinds of level in a second-version page, and otherwise 0. */
  public int levelBytes() {
    return repetitionBytes + definitionBytes;
  }

  public boolean isCompressed() {
    return compressed;
  }

  private void readFirstVersion(ThriftReader in, boolean data) {
    for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
      if (id == 1) {
        values = in.readInt();
      } else if (id == 2) {
        encoding = Encoding.of(in.readInt());
      } else if (id == 3 && data) {
        levelEncoding = Encoding.of(in.readInt());
      } else {
        in.skip();
      }
    }
  }

  private void readSecondVersion(ThriftReader in) {
    for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
      switch (id) {
        case 1 -> values = in.readInt();
        case 4 -> encoding = Encoding.of(in.readInt());
        case 5 -> definitionBytes = in.readInt();
        case 6 -> repetitionBytes = in.readInt();
        case 7 -> compressed = in.readBoolean();
        default -> in.skip();
      }
    }
  }

  private void checkSizes(long chunkEnd) {
    check(
        storedBytes >= 0 && storedBytes <= chunkEnd - bodyStart,
        "a page runs past the end of its column");
    check(
        definitionBytes >= 0
            && repetitionBytes >= 0
            && (long) definitionBytes + repetitionBytes <= Math.min(storedBytes, uncompressedBytes),
        "a page's sizes contradict each other");
    check(values >= 0 || !(isData() || isDictionary()), "a page has no count of values");
  }
}
