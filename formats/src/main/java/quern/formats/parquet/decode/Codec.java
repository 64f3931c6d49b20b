package quern.formats.parquet.decode;

import static quern.formats.parquet.metadata.DamageException.check;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import quern.execution.memory.Buffer;
import quern.formats.parquet.metadata.DamageException;

/** The kinds of compression, in the order of the format's numbers. */
enum Codec {
  UNCOMPRESSED(1),
  SNAPPY(22),
  GZIP(1032),
  LZO(0),
  BROTLI(0),
  LZ4(0),
  ZSTD(1 << 15),
  LZ4_RAW(0);

  private static final String WRONG_SIZE = "a page does not decompress to the size in its header";
  private static final int GZIP_BLOCK = 32 << 10;

  /** The most bytes that one stored byte can stand for; 0 if the codec is not supported. */
  private final int expansion;

  Codec(int expansion) {
    this.expansion = expansion;
  }

  static Codec of(int number) {
    Codec[] codecs = values();
    check(number >= 0 && number < codecs.length, "a column has an unknown compression");
    return codecs[number];
  }

  boolean isSupported() {
    return expansion > 0;
  }

  /** Decompresses the rest of {@code in}, which must come to exactly {@code size} bytes. */
  Input decompress(Input in, int size, Scratch scratch) {
    long length = in.remaining();
    check(size <= length * expansion, WRONG_SIZE);
    Buffer target = scratch.reserve(size);
    if (size > 0) {
      check(decompress(in, (int) length, target, size) == size, WRONG_SIZE);
    }
    return new Input(target, 0, size);
  }

  private long decompress(Input in, int length, Buffer target, int size) {
    return switch (this) {
      case SNAPPY -> {
        Snappy.decompress(in, target, size);
        yield size;
      }
      case ZSTD ->
          Zstd.decompressUnsafe(
              target.addressOf(0, size),
              size,
              in.buffer().addressOf(in.position(), length),
              length);
      case GZIP -> gunzip(in.buffer(), in.position(), length, target, size);
      default -> {
        target.copyFrom(0, in.buffer(), in.position(), size);
        yield length;
      }
    };
  }

  private static long gunzip(Buffer source, long start, int length, Buffer target, int size) {
    byte[] stored = new byte[length];
    source.getBytes(start, stored, 0, length);
    byte[] block = new byte[Math.min(size, GZIP_BLOCK)];
    try (InputStream in =
        new GZIPInputStream(new ByteArrayInputStream(stored), Math.min(length, GZIP_BLOCK))) {
      long done = 0;
      for (int read = in.read(block); read >= 0; read = in.read(block)) {
        check(read <= size - done, WRONG_SIZE);
        target.setBytes(done, block, 0, read);
        done += read;
      }
      return done;
    } catch (IOException e) {
      throw new DamageException("a page is not valid Gzip data", e);
    }
  }
}
