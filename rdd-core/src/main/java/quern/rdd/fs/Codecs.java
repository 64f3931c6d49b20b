package quern.rdd.fs;

import java.util.regex.Pattern;
import quern.error.QuernException;

/** Tells by its name how a text file is compressed. */
public final class Codecs {
  private static final Pattern GZIP = Pattern.compile("(?i)\\.(gz|gzip)$");
  private static final Pattern UNSUPPORTED =
      Pattern.compile("(?i)\\.(zst|bz2|deflate|snappy|lz4|xz|zip)$");

  private Codecs() {}

  public static boolean isGzip(String name) {
    return GZIP.matcher(name).find();
  }

  /** Whether a name ends as that of a file which is compressed, but not with gzip. */
  public static boolean isUnsupported(String name) {
    return UNSUPPORTED.matcher(name).find();
  }

  /** Refuses a text file whose bytes would otherwise be taken for its text. */
  public static void requireSupported(FileStatus file) {
    if (isUnsupported(file.name())) {
      throw QuernException.unsupported("The compression of " + file.path())
          .withHint("Unpack it, or compress it with gzip.");
    }
  }
}
