package quern.formats.text;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.formats.text.value.ValueProfile;

/**
 * What was found at one place of the records: single values, objects, arrays, or several of these.
 */
public final class Shape {
  /** The most columns of a table. */
  public static final int MOST_COLUMNS = 20_000;

  /** An object with more keys than this has data for keys, and is a map. */
  private static final int MOST_FIELDS = 1000;

  private final ValueProfile values = new ValueProfile();
  private final LinkedHashMap<String, Shape> fields = new LinkedHashMap<>();
  private final int mostFields;
  private boolean object;
  private @Nullable Shape mapValues;
  private @Nullable Shape elements;

  private Shape(int mostFields) {
    this.mostFields = mostFields;
  }

  /** The shape of whole records, whose fields are the columns. */
  public static Shape ofTable() {
    return new Shape(MOST_COLUMNS);
  }

  public ValueProfile values() {
    return values;
  }

  /** In the order in which they were met. */
  public Map<String, Shape> fields() {
    return Collections.unmodifiableMap(fields);
  }

  public boolean hasObjects() {
    return object;
  }

  public void addObject() {
    object = true;
  }

  /** The shape of the values under every key, once there are too many keys to tell apart. */
  public @Nullable Shape mapValues() {
    return mapValues;
  }

  public @Nullable Shape elements() {
    return elements;
  }

  /** Notes an array, and gives the shape of its elements. */
  public Shape addArray() {
    if (elements == null) {
      elements = new Shape(MOST_FIELDS);
    }
    return elements;
  }

  /** Notes a key, and gives the shape of its values. */
  public Shape addField(String name) {
    if (mapValues != null || (fields.size() == mostFields && !fields.containsKey(name))) {
      return becomeMap();
    }
    return fields.computeIfAbsent(name, unused -> new Shape(MOST_FIELDS));
  }

  /** Adds all that {@code other} holds, and leaves that as it is. */
  public void merge(Shape other) {
    values.merge(other.values);
    object |= other.object;
    other.fields.forEach((name, field) -> addField(name).merge(field));
    if (other.mapValues != null) {
      becomeMap().merge(other.mapValues);
    }
    if (other.elements != null) {
      addArray().merge(other.elements);
    }
  }

  /** About how many bytes it takes, in hundreds. */
  long weight() {
    return 4
        + Stream.concat(fields.values().stream(), Stream.of(mapValues, elements))
            .filter(Objects::nonNull)
            .mapToLong(Shape::weight)
            .sum();
  }

  private Shape becomeMap() {
    if (mapValues == null) {
      mapValues = new Shape(MOST_FIELDS);
      fields.values().forEach(mapValues::merge);
      fields.clear();
    }
    return mapValues;
  }
}
