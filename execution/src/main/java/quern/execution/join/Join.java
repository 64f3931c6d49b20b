package quern.execution.join;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.expr.Expr;
import quern.execution.type.DataType;

/**
 * What a join computes, and which side it holds in a table.
 *
 * @param residual what a pair must pass besides the keys, over the left columns and then the right
 * @param output the columns to give, numbered likewise; a mark comes after the left columns
 */
public record Join(
    JoinType type,
    List<DataType> leftTypes,
    List<DataType> rightTypes,
    List<JoinKey> keys,
    @Nullable Expr residual,
    List<Integer> output,
    Side build)
    implements Serializable {
  public Join building(Side side) {
    return new Join(type, leftTypes, rightTypes, keys, residual, output, side);
  }

  public Join giving(List<Integer> columns) {
    return new Join(type, leftTypes, rightTypes, keys, residual, columns, build);
  }

  public List<DataType> types(Side side) {
    return side == Side.LEFT ? leftTypes : rightTypes;
  }

  /** Whether it answers IN or NOT IN. Such a join builds its right side. */
  public boolean isNullAware() {
    return keys.stream().anyMatch(key -> key.nulls() == JoinKey.Nulls.UNKNOWN);
  }

  /** The keys on which every match, an unknown one too, is equal. */
  public List<JoinKey> equalKeys() {
    return keys.stream().filter(key -> key.nulls() != JoinKey.Nulls.UNKNOWN).toList();
  }

  /** Whether some output waits until every probe row has had its chance at the build rows. */
  public boolean tracksBuildRows() {
    return type.pairsRows() ? type.keepsUnmatched(build) : build == Side.LEFT;
  }

  /** The side that has a column of the combined row. */
  public Side sideOf(int column) {
    return column < leftTypes.size() ? Side.LEFT : Side.RIGHT;
  }

  /** The position in its own side of a column of the combined row. */
  public int positionOf(int column) {
    return column < leftTypes.size() ? column : column - leftTypes.size();
  }

  /** The position in the combined row of a column of one side. */
  public int combined(Side side, int position) {
    return side == Side.LEFT ? position : position + leftTypes.size();
  }
}
