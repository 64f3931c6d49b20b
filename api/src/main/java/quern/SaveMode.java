package quern;

/** What a write does where its target exists. */
public enum SaveMode {
  ErrorIfExists,
  Overwrite,
  Append,
  /** Writes nothing. */
  Ignore
}
