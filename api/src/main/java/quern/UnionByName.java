package quern;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.type.ArrayType;
import quern.execution.type.DataType;
import quern.execution.type.Field;
import quern.execution.type.MapType;
import quern.execution.type.StructType;
import quern.planner.catalog.Names;

/** Puts the columns of two Datasets, and the fields of their structs, in one order. */
final class UnionByName {
  private UnionByName() {}

  static DataFrame of(Dataset<?> left, Dataset<?> right, boolean allowsMissing) {
    StructType shape = merge(left.frame.schema(), right.frame.schema(), allowsMissing);
    return reshape(left, shape).union(reshape(right, shape));
  }

  /** The left's fields and then the right's others. Only its names and nesting count. */
  private static StructType merge(StructType left, StructType right, boolean allowsMissing) {
    Map<String, Field> unmatched = byName(right);
    List<Field> fields = new ArrayList<>();
    for (Field field : byName(left).values()) {
      Field other = unmatched.remove(Names.key(field.name()));
      if (other == null && !allowsMissing) {
        throw missing(field);
      }
      fields.add(
          other == null
              ? field
              : new Field(field.name(), mergeTypes(field.type(), other.type(), allowsMissing)));
    }
    if (!unmatched.isEmpty() && !allowsMissing) {
      throw missing(unmatched.values().iterator().next());
    }
    fields.addAll(unmatched.values());
    return new StructType(fields);
  }

  private static DataType mergeTypes(DataType left, DataType right, boolean allowsMissing) {
    if (left instanceof StructType a && right instanceof StructType b) {
      return merge(a, b, allowsMissing);
    }
    if (left instanceof MapType a && right instanceof MapType b) {
      return new MapType(a.key(), mergeTypes(a.value(), b.value(), allowsMissing));
    }
    return left instanceof ArrayType a && right instanceof ArrayType b
        ? new ArrayType(mergeTypes(a.element(), b.element(), allowsMissing))
        : left;
  }

  private static DataFrame reshape(Dataset<?> input, StructType shape) {
    return input.select(fields(input.frame.schema(), shape, name -> input.col(Names.quoted(name))));
  }

  private static Column[] fields(
      StructType given, StructType shape, java.util.function.Function<String, Column> read) {
    Map<String, Field> present = byName(given);
    return shape.fields().stream()
        .map(
            wanted -> {
              Field field = present.get(Names.key(wanted.name()));
              Column value =
                  field == null
                      ? Functions.lit(null).cast(quern.types.DataType.of(wanted.type()))
                      : reshapeValue(read.apply(field.name()), field.type(), wanted.type());
              return value.as(wanted.name());
            })
        .toArray(Column[]::new);
  }

  private static Column reshapeValue(Column value, DataType type, DataType shape) {
    if (type.equals(shape)) {
      return value;
    }
    if (type instanceof StructType struct && shape instanceof StructType wanted) {
      return Functions.when(
          value.isNotNull(), Functions.struct(fields(struct, wanted, value::getField)));
    }
    if (type instanceof MapType map && shape instanceof MapType wanted) {
      return Functions.transform_values(
          value, (key, entry) -> reshapeValue(entry, map.value(), wanted.value()));
    }
    return type instanceof ArrayType array && shape instanceof ArrayType wanted
        ? Functions.transform(
            value, element -> reshapeValue(element, array.element(), wanted.element()))
        : value;
  }

  private static Map<String, Field> byName(StructType struct) {
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Field field : struct.fields()) {
      if (fields.put(Names.key(field.name()), field) != null) {
        throw new QuernException(
            ErrorCode.DUPLICATE_NAME,
            "unionByName cannot pair the several columns " + Names.quoted(field.name()));
      }
    }
    return fields;
  }

  private static QuernException missing(Field field) {
    return new QuernException(
            ErrorCode.UNRESOLVED_COLUMN,
            "Only one side of unionByName has " + Names.quoted(field.name()))
        .withHint("Pass true for allowMissingColumns to make it NULL in the other.");
  }
}
