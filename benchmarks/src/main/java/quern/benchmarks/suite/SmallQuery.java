package quern.benchmarks.suite;

import java.math.BigDecimal;
import java.util.Locale;
import quern.tpch.Query;

/** Kinds of query that take a few milliseconds over TPC-H at {@link #SCALE}. */
public enum SmallQuery {
  CONSTANT("SELECT %d AS n"),
  FILTER("SELECT c_name, c_acctbal FROM customer WHERE c_custkey = %d"),
  AGGREGATE(
      """
      SELECT o_orderpriority, count(*) AS n, sum(o_totalprice) AS total FROM orders
      WHERE o_orderkey > %d GROUP BY o_orderpriority ORDER BY o_orderpriority"""),
  JOIN(
      """
      SELECT n_name, sum(c_acctbal) AS balance FROM customer JOIN nation ON c_nationkey = n_nationkey
      WHERE c_acctbal > %d GROUP BY n_name ORDER BY balance DESC LIMIT 5""");

  /** At this scale there are 1,500 customers and 15,000 orders. */
  public static final BigDecimal SCALE = new BigDecimal("0.01");

  private final String template;

  SmallQuery(String template) {
    this.template = template;
  }

  /** The query with {@code literal} in its text, so that no engine has seen that text before. */
  public Query with(int literal) {
    return new Query(this + "-" + literal, template.formatted(literal));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
