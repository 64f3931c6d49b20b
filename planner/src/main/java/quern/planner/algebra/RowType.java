package quern.planner.algebra;

import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeFieldImpl;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a node. Calcite's own row types are spelt out and interned as they are made, which
 * costs more than the rewrite that makes them.
 */
final class RowType extends LazyType {
  private final List<RelDataType> types;
  private final List<String> names;
  private @Nullable List<RexNode> columns;

  RowType(List<RelDataType> types, List<String> names) {
    super(fields(types, names));
    this.types = List.copyOf(types);
    this.names = List.copyOf(names);
  }

  static RowType of(RelNode rel) {
    return (RowType) rel.getRowType();
  }

  boolean hasTypesOf(RowType other) {
    return types.equals(other.types);
  }

  /** A reference to each column. */
  List<RexNode> columns() {
    if (columns == null) {
      RexNode[] references = new RexNode[types.size()];
      for (int i = 0; i < references.length; i++) {
        references[i] = new RexInputRef(i, types.get(i));
      }
      columns = List.of(references);
    }
    return columns;
  }

  @Override
  public List<String> getFieldNames() {
    return names;
  }

  @Override
  public SqlTypeName getSqlTypeName() {
    return SqlTypeName.ROW;
  }

  @Override
  protected void generateTypeString(StringBuilder text, boolean withDetail) {
    text.append(getFieldList());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowType row && types.equals(row.types) && names.equals(row.names);
  }

  @Override
  public int hashCode() {
    return types.hashCode();
  }

  private static List<RelDataTypeField> fields(List<RelDataType> types, List<String> names) {
    RelDataTypeField[] fields = new RelDataTypeField[types.size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = new RelDataTypeFieldImpl(names.get(i), i, types.get(i));
    }
    return Arrays.asList(fields);
  }
}
