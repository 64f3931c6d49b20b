package quern.benchmarks.targets;

import java.util.Locale;

/** What can be measured on its own. */
public enum Part {
  TPCH,
  /** TPC-H at ten times the scale. */
  TPCH_LARGE,
  TPCDS,
  EVERYDAY,
  SELF_JOIN,
  /** TPC-H's first pass and peak memory, against Spark's. */
  SPARK,
  /** TPC-H on one thread. */
  THREADS,
  /** From a process's start to a small query's answer. */
  START,
  /** Small queries over JDBC. */
  SMALL;

  /** Its name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
