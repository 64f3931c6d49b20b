package quern.sql.tree;

import java.io.Serializable;
import java.util.List;

/** A data type as a statement names it, with synonyms and defaults resolved and bounds checked. */
public sealed interface TypeName {
  /** A type without parameters. */
  enum Simple implements TypeName {
    VOID,
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    /** Months, days and microseconds in one value. */
    INTERVAL
  }

  /** {@code DECIMAL(precision, scale)}. */
  record Decimal(int precision, int scale) implements TypeName {}

  /** {@code VARCHAR(length)}, or {@code CHAR(length)} if padded. In a cast both mean STRING. */
  record BoundedString(int length, boolean padded) implements TypeName, Serializable {}

  /** {@code INTERVAL from TO to}; the two are equal for one field. */
  record Interval(IntervalField from, IntervalField to) implements TypeName {}

  /** {@code ARRAY<element>}. */
  record ArrayOf(TypeName element) implements TypeName {}

  /** {@code MAP<key, value>}. */
  record MapOf(TypeName key, TypeName value) implements TypeName {}

  /** {@code STRUCT<name: type, ...>}. */
  record StructOf(List<Field> fields) implements TypeName {}

  /** A field of a struct. */
  record Field(String name, TypeName type, boolean nullable) {}
}
