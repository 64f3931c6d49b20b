package quern.execution.type;

/** How the values of a type lie in a vector's buffers. */
public enum Layout {
  /** Booleans too, as 0 or 1. */
  INT8(1),
  INT16(2),
  INT32(4),
  INT64(8),
  /** The low word, then the high word. */
  INT128(16),
  FLOAT32(4),
  FLOAT64(8),
  /** 32-bit offsets into one run of bytes. */
  BYTES(0),
  /** 32-bit offsets into one child. */
  LIST(0),
  /** One child a field, each as long as the vector. */
  STRUCT(0);

  private final int width;

  Layout(int width) {
    this.width = width;
  }

  /** The bytes of one value, or 0 where that varies. */
  public int width() {
    return width;
  }

  public boolean isFixedWidth() {
    return width > 0;
  }

  /** Whether a value is a signed integer that fits a {@code long}. */
  public boolean isInteger() {
    return this == INT8 || this == INT16 || this == INT32 || this == INT64;
  }
}
