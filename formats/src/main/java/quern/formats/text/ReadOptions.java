package quern.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import quern.execution.function.json.FieldText;
import quern.execution.function.json.TextOptions;
import quern.execution.function.time.TimePattern;
import quern.execution.type.DataType;
import quern.execution.type.Field;
import quern.execution.type.Primitive;
import quern.execution.type.StructType;
import quern.formats.text.value.Spelling;
import quern.formats.text.value.TextColumn;

/**
 * What a table's options and declared schema say, as far as CSV and JSON read them alike.
 *
 * @param corruptColumn the column for the text of malformed records, if the table has one so named
 */
public record ReadOptions(
    TextOptions given, @Nullable StructType declared, Mode mode, String corruptColumn)
    implements Serializable {

  public static final String CORRUPT_COLUMN_OPTION = "columnNameOfCorruptRecord";

  static ReadOptions of(TextOptions given, @Nullable StructType declared) {
    String corrupt = given.get(CORRUPT_COLUMN_OPTION, "_corrupt_record");
    // Whoever asks for the column expects malformed records to reach it.
    boolean collects =
        given.has(CORRUPT_COLUMN_OPTION)
            || (declared != null
                && declared.fields().contains(new Field(corrupt, Primitive.STRING)));
    for (DataType type : List.of(Primitive.DATE, Primitive.TIMESTAMP, Primitive.TIMESTAMP_NTZ)) {
      TimePattern.forParsing(given.get(FieldText.optionFor(type), ""));
    }
    return new ReadOptions(
        given, declared, given.choice("mode", collects ? Mode.PERMISSIVE : Mode.FAILFAST), corrupt);
  }

  static Charset charset(TextOptions given) {
    String option = given.has("charset") ? "charset" : "encoding";
    try {
      return Charset.forName(given.get(option, UTF_8.name()));
    } catch (IllegalArgumentException e) {
      throw given.invalid(option, "a character set such as 'UTF-8' or 'windows-1252'");
    }
  }

  /** Options often come from places where a control character cannot be typed. */
  public static String unescape(String text) {
    return Pattern.compile("\\\\u(\\p{XDigit}{4})")
        .matcher(text.replace("\\t", "\t").replace("\\n", "\n").replace("\\r", "\r"))
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  /** The option {@code lineSep}, or nothing if it is one of those that are always understood. */
  public static String unusualLineEnd(TextOptions given) {
    String lineEnd = unescape(given.get("lineSep", ""));
    return List.of("\n", "\r", "\r\n").contains(lineEnd) ? "" : lineEnd;
  }

  boolean isCorruptColumn(String name, DataType type) {
    return mode == Mode.PERMISSIVE
        && type == Primitive.STRING
        && name.equalsIgnoreCase(corruptColumn);
  }

  /** The declared columns that the files hold. */
  public List<TextColumn> declaredColumns() {
    Spelling spelling = Spelling.of(given);
    return requireNonNull(declared).fields().stream()
        .filter(field -> !isCorruptColumn(field.name(), field.type()))
        .map(field -> new TextColumn(field.name(), field.type(), spelling))
        .toList();
  }
}
