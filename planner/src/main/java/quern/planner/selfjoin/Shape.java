package quern.planner.selfjoin;

import java.util.Locale;

/** The self-join rules: what each is called in {@code rules.off} and in EXPLAIN. */
enum Shape {
  PARTITION("an aggregate over the whole partition"),
  RUNNING("a running aggregate"),
  SLIDING("an aggregate over a sliding range"),
  OTHER_ROWS("an aggregate over the partition's other values"),
  RANK("a rank"),
  LAG("lag or lead"),
  BEST_ROW("the partition's min or max"),
  OTHER_VALUE("the partition's min and max"),
  GRAINS("windows at several grains"),
  ROLL_UP("a window over finer groups");

  private final String result;

  Shape(String result) {
    this.result = result;
  }

  String rule() {
    return "self-join-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** What the join becomes. */
  String result() {
    return result;
  }
}
