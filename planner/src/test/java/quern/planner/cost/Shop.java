package quern.planner.cost;

import java.util.List;
import quern.planner.algebra.FakeTable;

/** The statistics of a star schema. */
final class Shop {
  static final List<FakeTable> TABLES =
      List.of(
          new FakeTable(
              "sale",
              1_000_000,
              FakeTable.column("s_item", 10_000),
              FakeTable.column("s_store", 100),
              FakeTable.column("s_day", 1000),
              FakeTable.column("s_qty", 50)),
          new FakeTable(
              "stock",
              40_000,
              FakeTable.column("k_item", 10_000),
              FakeTable.column("k_store", 100)),
          new FakeTable(
              "item", 10_000, FakeTable.column("i_id", 10_000), FakeTable.column("i_brand", 500)),
          new FakeTable(
              "store", 100, FakeTable.column("t_id", 100), FakeTable.column("t_region", 5)),
          new FakeTable(
              "calendar",
              36_500,
              FakeTable.column("c_day", 36_500),
              FakeTable.column("c_year", 100)));

  private Shop() {}
}
