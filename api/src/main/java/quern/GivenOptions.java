package quern;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.planner.catalog.Names;

/** The options of a reader or writer. Their names ignore case, but a JDBC driver's may not. */
final class GivenOptions {
  private final Map<String, Map.Entry<String, String>> byKey = new LinkedHashMap<>();

  /** A null value removes the option. */
  void set(String name, @Nullable Object value) {
    byKey.compute(
        Names.key(name), (key, old) -> value == null ? null : Map.entry(name, value.toString()));
  }

  /** A copy with names in lower case. */
  Map<String, String> folded() {
    Map<String, String> copy = new LinkedHashMap<>();
    byKey.forEach((key, option) -> copy.put(key, option.getValue()));
    return copy;
  }

  /** A copy with each name as it was last given. */
  Map<String, String> asSpelt() {
    Map<String, String> copy = new LinkedHashMap<>();
    byKey.values().forEach(option -> copy.put(option.getKey(), option.getValue()));
    return copy;
  }
}
