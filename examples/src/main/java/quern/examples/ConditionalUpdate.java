package quern.examples;

import static quern.Functions.col;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import quern.Dataset;
import quern.Encoder;
import quern.Encoders;
import quern.Quern;

/**
 * Holds the open orders of every customer who has had too many cancelled. One shuffle brings each
 * customer's orders together, and {@code mapPartitions} counts and updates them in plain Java.
 */
public final class ConditionalUpdate {
  /** An order, whose status is OPEN, CANCELLED or HELD. */
  public record Order(long id, String customer, String status) {}

  public static final Encoder<Order> ORDERS = Encoders.bean(Order.class);

  private ConditionalUpdate() {}

  public static void main(String[] args) {
    try (Quern quern = Quern.builder().open()) {
      Dataset<Order> orders =
          quern
              .range(1_000)
              .selectExpr(
                  "id",
                  "'c' || id % 100 AS customer",
                  "if(id % 7 = 0, 'CANCELLED', 'OPEN') AS status")
              .as(ORDERS);
      // No order changed its customer, so this grouping needs no second shuffle.
      hold(orders, 2).groupBy("customer", "status").count().orderBy("customer", "status").show();
    }
  }

  /**
   * The orders, with the open ones held where their customer has cancelled at least {@code limit}.
   */
  public static Dataset<Order> hold(Dataset<Order> orders, int limit) {
    return orders
        .repartition(col("customer"))
        .mapPartitions(partition -> update(partition, limit), ORDERS, true);
  }

  private static Iterator<Order> update(Iterator<Order> partition, int limit) {
    List<Order> orders = new ArrayList<>();
    partition.forEachRemaining(orders::add);
    Map<String, Long> cancelled =
        orders.stream()
            .filter(order -> order.status().equals("CANCELLED"))
            .collect(Collectors.groupingBy(Order::customer, Collectors.counting()));
    return orders.stream()
        .map(
            order ->
                order.status().equals("OPEN")
                        && cancelled.getOrDefault(order.customer(), 0L) >= limit
                    ? new Order(order.id(), order.customer(), "HELD")
                    : order)
        .iterator();
  }
}
