package quern.examples;

import static quern.Functions.col;
import static quern.Functions.collect_list;
import static quern.Functions.lag;
import static quern.Functions.lead;
import static quern.Functions.row_number;
import static quern.Functions.sort_array;

import java.util.List;
import quern.Column;
import quern.DataFrame;
import quern.Quern;
import quern.Window;
import quern.WindowSpec;

/**
 * Three questions about each account's payments, asked with a window and with a self-join. Quern
 * plans the self-joins as windows too, so both forms read the payments once.
 */
public final class NeighbouringRows {
  private static final WindowSpec IN_ORDER = Window.partitionBy("account").orderBy("id");

  private NeighbouringRows() {}

  public static void main(String[] args) {
    try (Quern quern = Quern.builder().open()) {
      DataFrame payments = payments(quern, 100_000);
      for (DataFrame joined :
          List.of(previousByJoin(payments), nextByJoin(payments), allByJoin(payments))) {
        joined.explain();
        joined.orderBy("id").show(3);
      }
    }
  }

  /** Made-up payments, ten for each account. */
  public static DataFrame payments(Quern quern, int count) {
    return quern
        .range(count)
        .selectExpr("id", "id div 10 AS account", "id * 37 % 100 AS amount")
        .localCheckpoint();
  }

  /** Each payment with the amount of the one before it. */
  public static DataFrame previousByWindow(DataFrame payments) {
    return payments.select(col("id"), lag("amount", 1).over(IN_ORDER).as("other"));
  }

  public static DataFrame previousByJoin(DataFrame payments) {
    return neighbour(payments, -1);
  }

  /** Each payment with the amount of the one after it. */
  public static DataFrame nextByWindow(DataFrame payments) {
    return payments.select(col("id"), lead("amount", 1).over(IN_ORDER).as("other"));
  }

  public static DataFrame nextByJoin(DataFrame payments) {
    return neighbour(payments, 1);
  }

  /** Each payment with all the amounts of its account. */
  public static DataFrame allByWindow(DataFrame payments) {
    return payments.select(
        col("id"),
        sort_array(collect_list("amount").over(Window.partitionBy("account"))).as("amounts"));
  }

  public static DataFrame allByJoin(DataFrame payments) {
    DataFrame lists = payments.groupBy("account").agg(collect_list("amount").as("amounts"));
    return payments
        .join(lists, "account")
        .select(col("id"), sort_array(col("amounts")).as("amounts"));
  }

  private static DataFrame neighbour(DataFrame payments, int distance) {
    DataFrame numbered = payments.withColumn("n", row_number().over(IN_ORDER));
    DataFrame other = numbered.as("other");
    Column isNeighbour =
        numbered
            .col("account")
            .equalTo(other.col("account"))
            .and(other.col("n").equalTo(numbered.col("n").plus(distance)));
    return numbered
        .join(other, isNeighbour, "left")
        .select(numbered.col("id"), other.col("amount").as("other"));
  }
}
