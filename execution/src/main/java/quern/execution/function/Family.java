package quern.execution.function;

import quern.execution.aggregate.GeneralAggregates;
import quern.execution.aggregate.OrderedAggregates;
import quern.execution.aggregate.StatisticalAggregates;
import quern.execution.window.WindowFunctions;

/**
 * The families of functions. A lookup loads them in this order until it finds its name, so those
 * that most queries need come first.
 */
public enum Family {
  OPERATORS("Operators"),
  WINDOW("Window functions"),
  GENERAL_AGGREGATES("Aggregate functions"),
  STATISTICAL_AGGREGATES("Aggregate functions"),
  ORDERED_AGGREGATES("Aggregate functions");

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
      case WINDOW -> new WindowFunctions();
      case GENERAL_AGGREGATES -> new GeneralAggregates();
      case STATISTICAL_AGGREGATES -> new StatisticalAggregates();
      case ORDERED_AGGREGATES -> new OrderedAggregates();
    };
  }
}
