package quern.planner.session;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.type.ArrayType;
import quern.execution.type.DataType;
import quern.execution.type.Field;
import quern.execution.type.MapType;
import quern.execution.type.StructType;
import quern.execution.vector.Vector;
import quern.execution.vector.Vectors;
import quern.planner.catalog.Names;
import quern.planner.catalog.TypeNames;
import quern.sql.Statement;
import quern.sql.tree.TypeName;

/**
 * A column of a table in memory.
 *
 * @param bound the length of a CHAR or VARCHAR
 */
record TableColumn(
    Field field,
    boolean nullable,
    TypeName.@Nullable BoundedString bound,
    @Nullable SqlNode defaultValue,
    @Nullable String comment) {
  static TableColumn of(Field field) {
    return new TableColumn(field, true, null, null, null);
  }

  static TableColumn of(Statement.Column column) {
    return new TableColumn(
        new Field(column.name(), TypeNames.resolve(column.type())),
        column.nullable(),
        column.type() instanceof TypeName.BoundedString bound ? bound : null,
        column.defaultValue(),
        column.comment());
  }

  static StructType schema(List<TableColumn> columns) {
    return new StructType(columns.stream().map(TableColumn::field).toList());
  }

  String name() {
    return field.name();
  }

  /** The type as Spark's DESCRIBE spells it. */
  String typeText() {
    return bound == null
        ? typeText(field.type())
        : (bound.padded() ? "char(" : "varchar(") + bound.length() + ")";
  }

  /** Throws unless the column may hold all of {@code values}. */
  void check(Vector values) {
    if (bound == null && (nullable || !values.mayHaveNulls())) {
      return;
    }
    for (int row = 0; row < values.length(); row++) {
      if (values.isNull(row)) {
        if (!nullable) {
          throw new QuernException(
              ErrorCode.NOT_NULL_VIOLATION,
              "The column " + Names.quoted(name()) + " cannot hold NULL");
        }
      } else if (bound != null && values.end(row) - values.start(row) > bound.length()) {
        checkLength(Vectors.getString(values, row), bound.length());
      }
    }
  }

  private void checkLength(String value, int most) {
    if (value.codePoints().skip(most).anyMatch(character -> character != ' ')) {
      throw new QuernException(
          ErrorCode.EXCEED_LIMIT_LENGTH,
          "A string of "
              + value.codePoints().count()
              + " characters is too long for the column "
              + Names.quoted(name())
              + " of type "
              + typeText());
    }
  }

  private static String typeText(DataType type) {
    if (type instanceof ArrayType array) {
      return "array<" + typeText(array.element()) + ">";
    }
    if (type instanceof MapType map) {
      return "map<" + typeText(map.key()) + "," + typeText(map.value()) + ">";
    }
    if (type instanceof StructType struct) {
      return struct.fields().stream()
          .map(field -> field.name() + ":" + typeText(field.type()))
          .collect(Collectors.joining(",", "struct<", ">"));
    }
    return type.toString().toLowerCase(Locale.ROOT);
  }
}
