package quern.execution.function.json;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.type.ArrayType;
import quern.execution.type.DataType;
import quern.execution.type.DecimalType;
import quern.execution.type.Field;
import quern.execution.type.MapType;
import quern.execution.type.Primitive;
import quern.execution.type.StructType;

/** Reads a schema that a function is given as a string: a type, or fields as in 'a INT, b DATE'. */
final class SchemaText {
  private static final int DEEPEST = 100;
  private static final Pattern TOKEN =
      Pattern.compile("`(?:[^`]|``)*+`|'(?:[^'\\\\]|\\\\.)*+'|[\\p{L}\\p{N}_]+|\\S");

  private final String text;
  private final List<String> tokens;
  private int next;

  private SchemaText(String text) {
    this.text = text;
    this.tokens = TOKEN.matcher(text).results().map(token -> token.group()).toList();
  }

  static DataType parse(String text) {
    SchemaText reader = new SchemaText(text);
    List<String> tokens = reader.tokens;
    boolean isType = tokens.size() < 2 || tokens.get(1).equals("<") || tokens.get(1).equals("(");
    DataType type = isType ? reader.type(0) : reader.fields(0);
    if (reader.next < tokens.size()) {
      throw reader.unexpected(reader.take());
    }
    return type;
  }

  /** A type as {@link #parse} reads it. */
  static String format(DataType type) {
    if (type instanceof StructType struct) {
      return struct.fields().stream()
          .map(field -> quoted(field.name()) + ": " + format(field.type()))
          .collect(Collectors.joining(", ", "STRUCT<", ">"));
    }
    return type instanceof ArrayType array
        ? "ARRAY<" + format(array.element()) + ">"
        : type.toString();
  }

  private static String quoted(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : "`" + name.replace("`", "``") + "`";
  }

  private StructType fields(int depth) {
    List<Field> fields = new ArrayList<>();
    do {
      String name = take();
      accept(":");
      boolean quoted = name.length() > 1 && name.startsWith("`");
      fields.add(
          new Field(
              quoted ? name.substring(1, name.length() - 1).replace("``", "`") : name,
              type(depth)));
      if (accept("NOT")) {
        expect("NULL");
      }
      if (accept("COMMENT")) {
        take();
      }
    } while (accept(","));
    return new StructType(fields);
  }

  private DataType type(int depth) {
    if (depth > DEEPEST) {
      throw new QuernException(
          ErrorCode.LIMIT_EXCEEDED, "A schema cannot be nested over " + DEEPEST + " deep");
    }
    String name = take().toUpperCase(Locale.ROOT);
    if (accept("<")) {
      DataType type = nested(name, depth + 1);
      expect(">");
      return type;
    }
    return switch (name) {
      case "BYTE" -> Primitive.TINYINT;
      case "SHORT" -> Primitive.SMALLINT;
      case "INTEGER" -> Primitive.INT;
      case "LONG" -> Primitive.BIGINT;
      case "REAL" -> Primitive.FLOAT;
      case "TIMESTAMP_LTZ" -> Primitive.TIMESTAMP;
      case "DECIMAL", "DEC", "NUMERIC" -> accept("(") ? decimal() : new DecimalType(10, 0);
      default ->
          Arrays.stream(Primitive.values())
              .filter(type -> type.name().equals(name))
              .findFirst()
              .orElseThrow(() -> unexpected(name));
    };
  }

  private DataType nested(String name, int depth) {
    return switch (name) {
      case "ARRAY" -> new ArrayType(type(depth));
      case "STRUCT" -> isNext(">") ? new StructType(List.of()) : fields(depth);
      case "MAP" -> {
        DataType key = type(depth);
        expect(",");
        yield new MapType(key, type(depth));
      }
      default -> throw unexpected(name);
    };
  }

  private DecimalType decimal() {
    int precision = number();
    int scale = accept(",") ? number() : 0;
    expect(")");
    return new DecimalType(precision, scale);
  }

  private int number() {
    String token = take();
    if (!token.matches("[0-9]{1,9}")) {
      throw unexpected(token);
    }
    return Integer.parseInt(token);
  }

  private boolean isNext(String token) {
    return next < tokens.size() && tokens.get(next).equalsIgnoreCase(token);
  }

  private boolean accept(String token) {
    boolean found = isNext(token);
    next += found ? 1 : 0;
    return found;
  }

  private void expect(String token) {
    if (!accept(token)) {
      throw unexpected(take());
    }
  }

  private String take() {
    if (next == tokens.size()) {
      throw new QuernException(
          ErrorCode.PARSE_SYNTAX_ERROR, "The schema '" + text + "' ends too early");
    }
    return tokens.get(next++);
  }

  private QuernException unexpected(String token) {
    return new QuernException(
            ErrorCode.PARSE_SYNTAX_ERROR,
            "The schema '" + text + "' cannot have " + token + " where it does")
        .withHint("Write it like 'id INT, tags ARRAY<STRING>'.");
  }
}
