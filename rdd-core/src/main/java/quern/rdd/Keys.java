package quern.rdd;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * Hashes the keys of shuffles. An enum's own hash code differs from one JVM to the next, so enums
 * go by their names, also within pairs, records and the JDK's collections.
 */
public final class Keys {
  /** The fields by which a record is hashed, or none if its own hash code will do. */
  private static final ClassValue<List<Field>> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return componentsOf(type);
        }
      };

  private Keys() {}

  /** Equal for equal keys. It is {@code hashCode} for strings and numbers, and 0 for null. */
  public static int hash(@Nullable Object key) {
    if (key instanceof String text) {
      return text.hashCode();
    }
    if (key != null && key.getClass().isArray()) {
      throw new QuernException(
              ErrorCode.INVALID_ARGUMENT, "An array cannot be a key, since it equals no other")
          .withHint("Use a list or a record.");
    }
    return hashOfPart(key);
  }

  /** Unlike {@code 31 * a + b}, this keeps pairs of small numbers apart. */
  static int mix(int first, int second) {
    return Integer.rotateLeft(first * 0x85EBCA6B, 15) + second;
  }

  private static int hashOfPart(@Nullable Object key) {
    if (key == null || key instanceof Number || key instanceof String) {
      return Objects.hashCode(key);
    }
    if (key instanceof Pair<?, ?> pair) {
      return mix(hashOfPart(pair._1), hashOfPart(pair._2));
    }
    if (key instanceof Enum<?> constant) {
      return constant.name().hashCode();
    }
    if (key instanceof Record record) {
      return hashOfRecord(record);
    }
    if (key instanceof Optional<?> optional) {
      return hashOfPart(optional.orElse(null));
    }
    return hashOfOther(key);
  }

  private static int hashOfOther(Object key) {
    int hash = 0;
    if (key instanceof List<?> list) {
      for (Object element : list) {
        hash = mix(hash + 1, hashOfPart(element));
      }
    } else if (key instanceof Set<?> set) {
      for (Object element : set) {
        hash += mix(hashOfPart(element), 1);
      }
    } else if (key instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        hash += mix(mix(hashOfPart(entry.getKey()), hashOfPart(entry.getValue())), 1);
      }
    } else {
      hash = key.hashCode();
    }
    return hash;
  }

  private static int hashOfRecord(Record record) {
    List<Field> components = COMPONENTS.get(record.getClass());
    int hash = components.isEmpty() ? record.hashCode() : 0;
    try {
      for (Field component : components) {
        hash = mix(hash, hashOfPart(component.get(record)));
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("The fields of " + record + " were made accessible", e);
    }
    return hash;
  }

  private static List<Field> componentsOf(Class<?> record) {
    // The compiler makes the equals that it writes final. Another may ignore some components.
    boolean comparesAll =
        Stream.of(record.getDeclaredMethods())
            .anyMatch(m -> m.getName().equals("equals") && Modifier.isFinal(m.getModifiers()));
    List<Field> fields =
        Stream.of(record.getDeclaredFields())
            .filter(field -> !Modifier.isStatic(field.getModifiers()))
            .toList();
    return comparesAll && fields.stream().allMatch(Field::trySetAccessible) ? fields : List.of();
  }
}
