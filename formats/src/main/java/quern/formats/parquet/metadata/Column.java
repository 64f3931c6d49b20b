package quern.formats.parquet.metadata;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import quern.execution.type.DataType;
import quern.execution.type.Primitive;

/**
 * A leaf of the schema.
 *
 * @param leaf the place of its chunk in a row group
 * @param width the bytes of a stored value of fixed size, and otherwise 0
 * @param rebase what becomes of ancient dates and times, or null if they stand as they are
 * @param refusal what keeps its values from being read, or null if nothing does
 */
public record Column(
    String name,
    DataType type,
    int leaf,
    Depth depth,
    PhysicalType physical,
    int width,
    Conversion conversion,
    @Nullable Rebase rebase,
    @Nullable String refusal)
    implements SchemaNode {
  static Column refused(String name, int leaf, Depth depth, String kind) {
    return new Column(
        name,
        Primitive.BINARY,
        leaf,
        depth,
        PhysicalType.BYTE_ARRAY,
        0,
        Conversion.NONE,
        null,
        kind);
  }

  @Override
  public List<Column> leaves() {
    return List.of(this);
  }

  @Override
  public SchemaNode mapLeaves(UnaryOperator<Column> replacement) {
    return replacement.apply(this);
  }

  @Override
  public SchemaNode narrowedTo(DataType narrower) {
    return this;
  }

  Column withType(DataType other) {
    return new Column(name, other, leaf, depth, physical, width, conversion, rebase, refusal);
  }

  Column withRebase(@Nullable Rebase other) {
    return new Column(name, type, leaf, depth, physical, width, conversion, other, refusal);
  }
}
