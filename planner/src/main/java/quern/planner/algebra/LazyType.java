package quern.planner.algebra;

import java.util.List;
import org.apache.calcite.rel.type.RelDataTypeDigest;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.jspecify.annotations.Nullable;

/** A type that is spelt out only if Calcite asks, which it seldom does. */
abstract class LazyType extends RelDataTypeImpl {
  LazyType(@Nullable List<RelDataTypeField> fields) {
    super(fields);
  }

  @Override
  public final synchronized RelDataTypeDigest getDigest() {
    if (innerDigest == null) {
      computeDigest();
    }
    return super.getDigest();
  }
}
