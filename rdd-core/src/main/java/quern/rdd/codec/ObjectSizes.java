package quern.rdd.codec;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.RandomAccess;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap that an object holds. It looks at a bounded number of objects: a few elements
 * stand for a whole collection. An object that it meets twice counts once.
 */
public final class ObjectSizes {
  private static final int HEADER = 16;
  private static final int REFERENCE = 4;
  private static final int NODE = 40;
  private static final int ELEMENTS_SAMPLED = 16;
  private static final int MOST_VISITED = 2_000;
  private static final int DEEPEST = 200;

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return shapeOf(type);
        }
      };

  private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());
  private int depth;

  private record Shape(long bytes, List<Field> references) {}

  private ObjectSizes() {}

  public static long of(@Nullable Object object) {
    return new ObjectSizes().visit(object);
  }

  private long visit(@Nullable Object object) {
    if (object instanceof String text) {
      return 24L + HEADER + text.length();
    }
    if (object == null || object instanceof Enum || object instanceof Class) {
      return 0;
    }
    if (depth > DEEPEST || visited.size() > MOST_VISITED) {
      return NODE;
    }
    if (!visited.add(object)) {
      return 0;
    }
    depth++;
    long bytes = SHAPES.get(object.getClass()).bytes() + contents(object);
    depth--;
    return bytes;
  }

  private long contents(Object object) {
    if (object instanceof Collection<?> elements) {
      return elements(elements, object instanceof RandomAccess ? REFERENCE * 3 / 2 : NODE);
    }
    if (object instanceof Map<?, ?> map) {
      return elements(map.keySet(), NODE) + elements(map.values(), 0);
    }
    if (object instanceof Object[] elements) {
      return elements(Arrays.asList(elements), REFERENCE);
    }
    if (object.getClass().isArray()) {
      return (long) Array.getLength(object) * width(object.getClass().getComponentType());
    }
    if (object instanceof Optional<?> optional) {
      return visit(optional.orElse(null));
    }
    return object instanceof CharSequence text ? text.length() : fields(object);
  }

  private long elements(Collection<?> elements, int slotBytes) {
    int size = elements.size();
    int samples = Math.min(size, ELEMENTS_SAMPLED);
    long bytes = 0;
    Iterator<?> first = elements.iterator();
    for (int i = 0; i < samples && first.hasNext(); i++) {
      bytes +=
          visit(
              elements instanceof List<?> list && list instanceof RandomAccess
                  ? list.get((int) ((long) i * size / samples))
                  : first.next());
    }
    return HEADER + (long) size * slotBytes + bytes * size / Math.max(1, samples);
  }

  private long fields(Object object) {
    long bytes = 0;
    for (Field field : SHAPES.get(object.getClass()).references()) {
      try {
        bytes += visit(field.get(object));
      } catch (IllegalAccessException e) {
        throw new IllegalStateException("The field was made accessible: " + field, e);
      }
    }
    return bytes;
  }

  private static Shape shapeOf(Class<?> type) {
    long bytes = HEADER - REFERENCE;
    List<Field> references = new ArrayList<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          bytes += width(field.getType());
          if (!field.getType().isPrimitive() && field.trySetAccessible()) {
            references.add(field);
          }
        }
      }
    }
    return new Shape((bytes + 7) & -8, references);
  }

  private static int width(Class<?> type) {
    if (type == long.class || type == double.class) {
      return 8;
    }
    if (type == byte.class || type == boolean.class) {
      return 1;
    }
    return type == short.class || type == char.class ? 2 : 4;
  }
}
