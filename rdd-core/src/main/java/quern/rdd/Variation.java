package quern.rdd;

/** How an RDD's own computation can differ from one run to the next. */
public enum Variation {
  /** Each element is treated by itself, as in a map or a filter. */
  NONE,

  /** The order of the output can differ, as when an operator spills. */
  REORDERS,

  /** Which elements come out depends on the order of the input, as in a limit or a sample. */
  FOLLOWS_ORDER,

  /** The output can differ whatever the input. */
  RANDOM;

  /** The level of the output, given that of the input. */
  Determinism applyTo(Determinism input) {
    return switch (this) {
      case NONE -> input;
      case REORDERS -> input.and(Determinism.UNORDERED);
      case FOLLOWS_ORDER -> input == Determinism.DETERMINATE ? input : Determinism.INDETERMINATE;
      case RANDOM -> Determinism.INDETERMINATE;
    };
  }
}
