package quern.execution.function.json;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.error.Suggestions;
import quern.execution.function.Arguments;
import quern.execution.type.MapType;

/** The options of a JSON or CSV function: its last argument, a constant map. Names ignore case. */
final class TextOptions {
  private final String function;
  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /**
   * Reads argument {@code index}, if there is one.
   *
   * @param known the options that the function heeds beyond those of every such function
   */
  TextOptions(Arguments arguments, int index, List<String> known) {
    function = arguments.function();
    if (arguments.size() <= index) {
      return;
    }
    String expected = "a constant MAP<STRING, STRING>";
    if (!(arguments.type(index) instanceof MapType)) {
      throw arguments.mismatch(index, expected);
    }
    for (Object entry : arguments.requireConstant(index, List.class, expected)) {
      if (!(entry instanceof List<?> pair
          && pair.get(0) instanceof String name
          && pair.get(1) instanceof String value)) {
        throw arguments.mismatch(index, expected);
      }
      List<String> names =
          Stream.concat(
                  known.stream(),
                  Stream.of(
                      "mode", "timeZone", "dateFormat", "timestampFormat", "timestampNTZFormat"))
              .toList();
      if (names.stream().noneMatch(name::equalsIgnoreCase)) {
        throw QuernException.unsupported("The option '" + name + "' of `" + function + "`")
            .withHint(Suggestions.didYouMean(name, names));
      }
      values.put(name, value);
    }
  }

  @Nullable String get(String name) {
    return values.get(name);
  }

  String get(String name, String fallback) {
    return values.getOrDefault(name, fallback);
  }

  boolean isOn(String name, boolean fallback) {
    String value = get(name, String.valueOf(fallback));
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw invalid(name, "true or false");
    }
    return Boolean.parseBoolean(value);
  }

  /** Whether a malformed record is an error, where by default it gives NULLs. */
  boolean failsFast() {
    String mode = get("mode", "PERMISSIVE");
    if (!mode.equalsIgnoreCase("PERMISSIVE") && !mode.equalsIgnoreCase("FAILFAST")) {
      throw invalid("mode", "PERMISSIVE or FAILFAST");
    }
    return mode.equalsIgnoreCase("FAILFAST");
  }

  QuernException malformed(String record) {
    return new QuernException(
            ErrorCode.MALFORMED_RECORD,
            "`" + function + "` cannot read '" + record + "' by its schema")
        .withHint("Set the option 'mode' to PERMISSIVE to get NULLs instead.");
  }

  QuernException invalid(String name, String expected) {
    return new QuernException(
        ErrorCode.INVALID_PARAMETER_VALUE,
        "The option '"
            + name
            + "' of `"
            + function
            + "` must be "
            + expected
            + ", but is '"
            + get(name)
            + "'");
  }
}
