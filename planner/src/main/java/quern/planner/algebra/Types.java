package quern.planner.algebra;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import quern.execution.type.DataType;
import quern.execution.type.Field;
import quern.execution.type.Primitive;
import quern.execution.type.StructType;

/** Converts between Quern's types and Calcite's. */
public final class Types {
  static final RelDataTypeFactory FACTORY = new Factory();

  private static final List<RelDataType> PRIMITIVES =
      Arrays.stream(Primitive.values()).<RelDataType>map(ColumnType::new).toList();

  private Types() {}

  public static RelDataType of(DataType type) {
    return type instanceof Primitive primitive
        ? PRIMITIVES.get(primitive.ordinal())
        : new ColumnType(type);
  }

  public static DataType dataType(RelDataType type) {
    // Calcite gives IN and EXISTS subqueries a BOOLEAN of its own.
    return type.getSqlTypeName() == SqlTypeName.BOOLEAN
        ? Primitive.BOOLEAN
        : ((ColumnType) type).dataType();
  }

  public static DataType dataType(RexNode expression) {
    return dataType(expression.getType());
  }

  public static DataType dataType(RelNode rel, int column) {
    return dataType(rel.getRowType().getFieldList().get(column).getType());
  }

  /** Whether equal values are the same in every way, as 0.0 and -0.0 are not. */
  public static boolean hasOneFormOfEachValue(DataType type) {
    return !type.isFloating() && type.childTypes().stream().allMatch(Types::hasOneFormOfEachValue);
  }

  /** The types of a node's columns. */
  public static List<DataType> columns(RelNode rel) {
    return rel.getRowType().getFieldList().stream()
        .map(field -> dataType(field.getType()))
        .toList();
  }

  /** A node's columns, with their names. */
  public static StructType schema(RelNode rel) {
    return new StructType(
        rel.getRowType().getFieldList().stream()
            .map(field -> new Field(field.getName(), dataType(field.getType())))
            .toList());
  }

  /** The row type with these fields. A name that is taken gets a number. */
  public static RelDataType row(List<Field> fields) {
    return row(
        fields.stream().map(Field::name).toList(),
        fields.stream().map(field -> of(field.type())).toList());
  }

  static RelDataType row(List<String> names, List<RelDataType> types) {
    return FACTORY.createStructType(types, unique(names));
  }

  static List<String> unique(List<String> names) {
    Set<String> unique = new LinkedHashSet<>();
    for (String name : names) {
      String candidate = name;
      for (int suffix = unique.size(); !unique.add(candidate); suffix++) {
        candidate = name + "_" + suffix;
      }
    }
    return List.copyOf(unique);
  }

  /** The row type of {@code input}'s columns and then {@code added}. */
  static RelDataType appended(RelNode input, List<Field> added) {
    List<Field> fields = new ArrayList<>(schema(input).fields());
    fields.addAll(added);
    return row(fields);
  }

  /** Keeps Calcite's nodes from changing a type as they derive their rows. */
  private static final class Factory extends SqlTypeFactoryImpl {
    Factory() {
      super(RelDataTypeSystem.DEFAULT);
    }

    @Override
    public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
      return type instanceof ColumnType || type.isStruct()
          ? type
          : super.createTypeWithNullability(type, nullable);
    }

    @Override
    public RelDataType enforceTypeWithNullability(RelDataType type, boolean nullable) {
      return createTypeWithNullability(type, nullable);
    }

    // The inputs of a set operation have been cast to the same types.
    @Override
    public RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
      return types.get(0);
    }
  }
}
