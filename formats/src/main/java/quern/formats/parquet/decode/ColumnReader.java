package quern.formats.parquet.decode;

import static java.util.Objects.requireNonNull;
import static quern.formats.parquet.metadata.DamageException.check;

import org.jspecify.annotations.Nullable;
import quern.error.QuernException;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.DataType;
import quern.execution.vector.Vector;
import quern.execution.vector.Vectors;
import quern.formats.parquet.metadata.Column;
import quern.formats.parquet.metadata.ColumnChunk;
import quern.formats.parquet.metadata.Encoding;
import quern.formats.parquet.metadata.PageHeader;
import quern.formats.parquet.metadata.ParquetFile.RowGroup;

/**
 * Reads one column of one row group after another. Call {@link #open}, then {@link #seek} with rows
 * that never descend; after each, any rows of the page that it found may be read, any number of
 * times. A page's body and the dictionary are fetched only when a row is read from them.
 */
public final class ColumnReader implements AutoCloseable {
  private final Allocator allocator;
  private final Scratch pageBytes;
  private final Presence presence;
  private final ValueDecoder decoder;
  private final Converter converter;
  private final DictionaryIds ids;

  private @Nullable Chunk chunk;
  private @Nullable PageHeader dictionaryPage;
  private @Nullable Vector dictionary;
  private @Nullable PageHeader page;
  private long nextHeader;
  private int pageStart;
  private int pageEnd;
  private boolean loaded;

  /** The loaded page's values, or null if it has dictionary ids or only NULLs. */
  private @Nullable Values values;

  private record Chunk(
      PageSource source, Column column, ColumnChunk place, Codec codec, int rows) {}

  public ColumnReader(Allocator allocator) {
    this.allocator = allocator;
    this.pageBytes = new Scratch(allocator);
    this.presence = new Presence(allocator);
    this.decoder = new ValueDecoder(allocator);
    this.converter = new Converter(allocator);
    this.ids = new DictionaryIds(allocator);
  }

  public void open(PageSource source, Column column, RowGroup group) {
    ColumnChunk place = group.chunk(column);
    Codec codec = Codec.of(place.codec());
    if (!codec.isSupported()) {
      throw QuernException.unsupported("The " + codec + " compression of " + source.status().path())
          .withHint("Write the file with Snappy, Zstd or Gzip.");
    }
    forgetDictionary();
    chunk = new Chunk(source, column, place, codec, group.rows());
    nextHeader = place.start();
    pageEnd = 0;
  }

  /**
   * Goes to the page that holds {@code row}, by headers alone, and gives the row after its last.
   */
  public int seek(int row) {
    while (row >= pageEnd) {
      nextPage(requireNonNull(chunk));
    }
    return pageEnd;
  }

  /** Whether this page refers to the {@link #dictionary}. */
  public boolean hasIds() {
    return dictionaryPage != null && requireNonNull(page).encoding() == Encoding.DICTIONARY;
  }

  /** Lends the chunk's dictionary, which is the same object for all of its pages. */
  public Vector dictionary() {
    if (dictionary == null) {
      // This overwrites a loaded page, but a page with ids asks for it before it is loaded.
      PageHeader header = requireNonNull(dictionaryPage);
      Input body = decompress(header, requireNonNull(chunk).source().readBody(header));
      dictionary =
          decode(Encoding.PLAIN, body, header.values())
              .read(type(), Rows.range(0, header.values()), null, allocator);
    }
    return dictionary;
  }

  /** Fetches and decompresses this page, unless that is done. */
  public void load() {
    if (!loaded) {
      loadPage(requireNonNull(chunk), requireNonNull(page));
      loaded = true;
    }
  }

  /** The values of some rows of this page, of which there is at least one. */
  public Vector read(Rows rows) {
    load();
    if (presence.values() == 0) {
      return Vectors.nulls(type(), rows.count(), allocator);
    }
    Rows inPage = rows.from(pageStart);
    Buffer validity = presence.validity(inPage);
    return values == null
        ? ids.lookUp(dictionary(), inPage, validity)
        : values.read(type(), presence.locate(inPage), validity, allocator);
  }

  /**
   * Selects rows of a page that {@link #hasIds}, and gives their number.
   *
   * @param passes 1 or 0 for each entry of the dictionary, and after those for NULL
   * @param out gets the offsets of the rows that pass, and may be their own array
   */
  public int select(byte[] passes, Rows rows, int[] out) {
    load();
    return ids.select(passes, rows.from(pageStart), out);
  }

  private void nextPage(Chunk in) {
    PageHeader header = in.source().readHeader(nextHeader, in.place());
    nextHeader = header.bodyStart() + header.storedBytes();
    if (header.isDictionary()) {
      check(dictionaryPage == null && pageEnd == 0, "a column has a dictionary out of place");
      dictionaryPage = header;
    } else if (header.isData()) {
      check(
          header.values() <= in.rows() - pageEnd,
          "a column has more values than its row group has rows");
      page = header;
      pageStart = pageEnd;
      pageEnd += header.values();
      loaded = false;
    }
  }

  private void loadPage(Chunk in, PageHeader header) {
    int dictionarySize = hasIds() ? dictionary().length() : 0;
    Input stored = in.source().readBody(header);
    stored.take(header.levelBytes());
    Input body = decompress(header, stored);
    presence.load(in.column().optional() ? levels(header, stored, body) : null, header.values());
    int count = presence.values();
    values = null;
    if (hasIds()) {
      ids.load(body, presence, header.values(), dictionarySize);
    } else if (count > 0) {
      check(
          header.encoding() != Encoding.DICTIONARY,
          "a page refers to a dictionary that is missing");
      values = decode(header.encoding(), body, count);
    }
  }

  private static Input levels(PageHeader header, Input stored, Input body) {
    if (header.isSecondVersion()) {
      return new Input(
          stored.buffer(),
          header.repetitionBytes(),
          (long) header.levelBytes() - header.repetitionBytes());
    }
    check(
        header.levelEncoding() == Encoding.RLE,
        "its definition levels are not in the RLE encoding");
    return body.takeSized();
  }

  private Input decompress(PageHeader header, Input stored) {
    Codec codec = header.isCompressed() ? requireNonNull(chunk).codec() : Codec.UNCOMPRESSED;
    return codec.decompress(stored, header.uncompressedBytes() - header.levelBytes(), pageBytes);
  }

  private Values decode(Encoding encoding, Input body, int count) {
    Column column = requireNonNull(chunk).column();
    return converter.convert(column, decoder.decode(column, encoding, body, count), count);
  }

  private DataType type() {
    return requireNonNull(chunk).column().type();
  }

  private void forgetDictionary() {
    if (dictionary != null) {
      dictionary.close();
    }
    dictionary = null;
    dictionaryPage = null;
  }

  @Override
  public void close() {
    forgetDictionary();
    pageBytes.close();
    presence.close();
    decoder.close();
    converter.close();
    ids.close();
  }
}
