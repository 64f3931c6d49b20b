package quern.formats.parquet.metadata;

/** How values are stored, in the order of the format's numbers. */
public enum PhysicalType {
  BOOLEAN(0),
  INT32(4),
  INT64(8),
  INT96(12),
  FLOAT(4),
  DOUBLE(8),
  BYTE_ARRAY(0),
  FIXED_LEN_BYTE_ARRAY(0);

  private final int width;

  PhysicalType(int width) {
    this.width = width;
  }

  /** The bytes of a value, or 0 where the type alone does not say. */
  int width() {
    return width;
  }
}
