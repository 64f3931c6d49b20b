package quern.benchmarks.race;

import static quern.Functions.avg;
import static quern.Functions.col;
import static quern.Functions.count;
import static quern.Functions.desc;
import static quern.Functions.lit;
import static quern.Functions.sum;

import java.math.BigDecimal;
import java.time.LocalDate;
import quern.Column;
import quern.DataFrame;
import quern.Quern;

/** Three TPC-H queries as a Spark programmer would write them, over views of the tables. */
final class TpchFrames {
  private static final Column DISCOUNTED =
      col("l_extendedprice").multiply(lit(1).minus(col("l_discount")));

  private TpchFrames() {}

  static DataFrame q1(Quern session) {
    return session
        .table("lineitem")
        .filter(col("l_shipdate").leq(LocalDate.of(1998, 12, 1).minusDays(90)))
        .groupBy("l_returnflag", "l_linestatus")
        .agg(
            sum("l_quantity").as("sum_qty"),
            sum("l_extendedprice").as("sum_base_price"),
            sum(DISCOUNTED).as("sum_disc_price"),
            sum(DISCOUNTED.multiply(lit(1).plus(col("l_tax")))).as("sum_charge"),
            avg("l_quantity").as("avg_qty"),
            avg("l_extendedprice").as("avg_price"),
            avg("l_discount").as("avg_disc"),
            count("*").as("count_order"))
        .orderBy("l_returnflag", "l_linestatus");
  }

  static DataFrame q3(Quern session) {
    LocalDate day = LocalDate.of(1995, 3, 15);
    DataFrame customer = session.table("customer").filter(col("c_mktsegment").equalTo("BUILDING"));
    DataFrame orders = session.table("orders").filter(col("o_orderdate").lt(day));
    DataFrame lineitem = session.table("lineitem").filter(col("l_shipdate").gt(day));
    return customer
        .join(orders, customer.col("c_custkey").equalTo(orders.col("o_custkey")))
        .join(lineitem, lineitem.col("l_orderkey").equalTo(orders.col("o_orderkey")))
        .groupBy("l_orderkey", "o_orderdate", "o_shippriority")
        .agg(sum(DISCOUNTED).as("revenue"))
        .select("l_orderkey", "revenue", "o_orderdate", "o_shippriority")
        .orderBy(desc("revenue"), col("o_orderdate"))
        .limit(10);
  }

  static DataFrame q6(Quern session) {
    LocalDate start = LocalDate.of(1994, 1, 1);
    return session
        .table("lineitem")
        .filter(col("l_shipdate").geq(start).and(col("l_shipdate").lt(start.plusYears(1))))
        .filter(col("l_discount").between(new BigDecimal("0.05"), new BigDecimal("0.07")))
        .filter(col("l_quantity").lt(24))
        .agg(sum(col("l_extendedprice").multiply(col("l_discount"))).as("revenue"));
  }
}
