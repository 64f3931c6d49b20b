package quern.types;

import java.io.Serializable;
import quern.planner.catalog.Names;

/** A column of a schema, or a field of a struct. Every one can hold NULL. */
public record StructField(String name, DataType dataType) implements Serializable {
  /** Spark's constructor, whose last two arguments have no effect. */
  public StructField(String name, DataType dataType, boolean nullable, Metadata metadata) {
    this(name, dataType);
  }

  public boolean nullable() {
    return true;
  }

  /** The field as a column's definition, such as {@code id BIGINT}. */
  public String toDDL() {
    return sqlName() + " " + dataType.sql();
  }

  String sqlName() {
    return name.matches("[A-Za-z_]\\w*") ? name : Names.quoted(name);
  }

  @Override
  public String toString() {
    return "StructField(" + name + "," + dataType + ",true)";
  }
}
