package quern.planner.analysis.expression;

import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.type.DataType;
import quern.execution.type.MapType;

/** Says which values can be told apart by grouping them. */
public final class Equality {
  private Equality() {}

  /** Refuses a type that holds a map, since equal maps may list their entries in any order. */
  public static void require(DataType type, String operation) {
    if (holdsMap(type)) {
      throw new QuernException(
              ErrorCode.DATATYPE_MISMATCH, operation + " cannot compare values of " + type)
          .withHint("Compare sort_array(map_entries(m)) in place of a map m.");
    }
  }

  private static boolean holdsMap(DataType type) {
    return type instanceof MapType || type.childTypes().stream().anyMatch(Equality::holdsMap);
  }
}
