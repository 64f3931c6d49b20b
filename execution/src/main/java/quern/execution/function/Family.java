package quern.execution.function;

/**
 * The families of functions. A lookup loads them in this order until it finds its name, so those
 * that most queries need come first.
 */
public enum Family {
  OPERATORS("Operators");

  private final String title;

  Family(String title) {
    this.title = title;
  }

  /** Its heading on the reference page. Families with one title share a section. */
  public String title() {
    return title;
  }

  FunctionFamily create() {
    return switch (this) {
      case OPERATORS -> functions -> {};
    };
  }
}
