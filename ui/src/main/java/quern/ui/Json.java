package quern.ui;

import java.lang.reflect.RecordComponent;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes records of numbers, text, lists and other records as JSON. */
final class Json {
  private Json() {}

  static String of(@Nullable Object value) {
    if (value instanceof Record view) {
      return Stream.of(view.getClass().getRecordComponents())
          .map(component -> quoted(component.getName()) + ":" + of(read(view, component)))
          .collect(Collectors.joining(",", "{", "}"));
    }
    if (value instanceof List<?> items) {
      return items.stream().map(Json::of).collect(Collectors.joining(",", "[", "]"));
    }
    if (value instanceof Enum<?> constant) {
      return quoted(constant.name().toLowerCase(Locale.ROOT));
    }
    return value instanceof String text ? quoted(text) : String.valueOf(value);
  }

  private static @Nullable Object read(Record view, RecordComponent component) {
    try {
      return component.getAccessor().invoke(view);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (letter < ' ' || letter == '"' || letter == '\\') {
        json.append("\\u").append(HexFormat.of().toHexDigits(letter));
      } else {
        json.append(letter);
      }
    }
    return json.append('"').toString();
  }
}
