package quern.formats.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.execution.function.Coercion;
import quern.execution.type.ArrayType;
import quern.execution.type.DataType;
import quern.execution.type.Field;
import quern.execution.type.Layout;
import quern.execution.type.MapType;
import quern.execution.type.Primitive;
import quern.execution.type.StructType;
import quern.formats.layout.ColumnNames;

/** Which types of one column may meet in one table. No value changes on the way. */
final class Widening {
  private static final Set<Set<DataType>> DECLARABLE =
      Set.of(
          Set.of(Primitive.STRING, Primitive.BINARY),
          Set.of(Primitive.TIMESTAMP, Primitive.TIMESTAMP_NTZ));

  private Widening() {}

  /** The type that holds every value of both, or null if there is none. */
  static @Nullable DataType common(DataType a, DataType b) {
    if (widens(b, a)) {
      return a;
    }
    if (widens(a, b)) {
      return b;
    }
    if (a instanceof StructType left && b instanceof StructType right) {
      return merge(left, right);
    }
    if (a instanceof ArrayType left && b instanceof ArrayType right) {
      DataType element = common(left.element(), right.element());
      return element == null ? null : new ArrayType(element);
    }
    if (a instanceof MapType left && b instanceof MapType right) {
      StructType entry = merge(left.entry(), right.entry());
      return entry == null ? null : new MapType(entry.field(0).type(), entry.field(1).type());
    }
    DataType both = a.isNumeric() && b.isNumeric() ? Coercion.commonType(a, b) : null;
    return both != null && widens(a, both) && widens(b, both) ? both : null;
  }

  /** The fields of the first, then those that only the second has; null if two do not fit. */
  static @Nullable StructType merge(StructType first, StructType second) {
    List<Field> fields = new ArrayList<>(first.fields());
    int[] places = ColumnNames.match(second.names(), first.names());
    for (int i = 0; i < places.length; i++) {
      if (places[i] == ColumnNames.ABSENT) {
        fields.add(second.field(i));
        continue;
      }
      Field known = first.field(places[i]);
      DataType type = common(known.type(), second.field(i).type());
      if (type == null) {
        return null;
      }
      fields.set(places[i], new Field(known.name(), type));
    }
    return new StructType(fields);
  }

  /**
   * Whether a declared type may read a stored one: it is wider, or a value that is too large fails.
   */
  static boolean canDeclare(DataType stored, DataType declared) {
    if (stored instanceof StructType from && declared instanceof StructType to) {
      int[] places = ColumnNames.match(to.names(), from.names());
      return IntStream.range(0, places.length)
          .allMatch(
              i ->
                  places[i] == ColumnNames.ABSENT
                      || canDeclare(from.field(places[i]).type(), to.field(i).type()));
    }
    if (stored.layout() == Layout.LIST && stored.getClass() == declared.getClass()) {
      return canDeclare(stored.childTypes().get(0), declared.childTypes().get(0));
    }
    return widens(stored, declared)
        || (stored.isNumeric() && declared == Primitive.DOUBLE)
        || (isExact(stored)
            && isExact(declared)
            && Coercion.asDecimal(stored).scale() <= Coercion.asDecimal(declared).scale())
        || DECLARABLE.contains(Set.of(stored, declared));
  }

  private static boolean widens(DataType from, DataType to) {
    return Coercion.isLossless(from, to)
        || (from == Primitive.DATE && to == Primitive.TIMESTAMP_NTZ);
  }

  private static boolean isExact(DataType type) {
    return type.isNumeric() && !type.isFloating();
  }
}
