package quern.s3;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * An object, or the prefix that stands for a folder.
 *
 * @param key taken letter for letter; empty for the bucket itself
 */
record S3Path(String scheme, String bucket, String key) {
  private static final Pattern FORM =
      Pattern.compile("(\\w+)://([\\w.-]+)(?:/(.*))?", Pattern.DOTALL);

  static S3Path parse(String path) {
    Matcher parts = FORM.matcher(path);
    if (!parts.matches()) {
      // The path is not quoted, since some tools put a secret key before the bucket.
      throw new QuernException(
              ErrorCode.INVALID_ARGUMENT, "An S3 path must have the form s3://bucket/key")
          .withHint(
              "A bucket's name has no wildcards, and credentials go in the options"
                  + " s3.access.key and s3.secret.key.");
    }
    return new S3Path(
        parts.group(1).toLowerCase(Locale.ROOT),
        parts.group(2),
        Objects.requireNonNullElse(parts.group(3), ""));
  }

  S3Path withKey(String other) {
    return new S3Path(scheme, bucket, other);
  }

  S3Path withoutLastSlash() {
    return key.endsWith("/") ? withKey(key.substring(0, key.length() - 1)) : this;
  }

  boolean isBucket() {
    return key.isEmpty();
  }

  /** What the keys in this folder start with. */
  String prefix() {
    return isBucket() ? "" : key + "/";
  }

  @Override
  public String toString() {
    return scheme + "://" + bucket + (isBucket() ? "" : "/" + key);
  }
}
