import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.stream.LongStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.sql.SparkSession;
import quern.DataFrame;
import quern.Encoders;
import quern.Quern;
import quern.rdd.CloseableIterator;
import quern.rdd.Rdd;
import quern.types.DataTypes;

/** A program for spark-submit, which uses Quern and Spark SQL on the same executors. */
public class UsersJob {
  public record Sale(String shop, long amount) {}

  public static void main(String[] arguments) throws Exception {
    String folder = arguments[0];
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark
        .range(100)
        .selectExpr("id", "id % 3 AS k")
        .write()
        .partitionBy("k")
        .parquet(folder + "/spark");

    try (Quern quern = Quern.builder().open()) {
      long driver = ProcessHandle.current().pid();
      Rdd<Long> numbers = quern.parallelize(LongStream.range(0, 10).boxed().toList(), 3);
      print(
          "tasks ran on the driver",
          numbers.map(n -> ProcessHandle.current().pid()).collect().contains(driver));

      Rdd<Sale> sales = numbers.map(n -> new Sale(n % 2 == 0 ? "even" : "odd", n));
      print(
          "objects",
          sales
              .keyBy(Sale::shop)
              .reduceByKey((a, b) -> new Sale(a.shop(), a.amount() + b.amount()))
              .sortByKey()
              .values()
              .collect());

      DataFrame frame = quern.createDataFrame(sales, Sale.class).cache();
      frame.createOrReplaceTempView("sales");
      print(
          "datasets",
          quern
              .sql("SELECT s.* FROM sales s JOIN range(9, 12) r ON amount = r.id")
              .as(Encoders.bean(Sale.class))
              .collectAsList());

      quern.udf().register("twice", (Long n) -> 2 * n, DataTypes.LongType);
      try (CloseableIterator<VectorSchemaRoot> batches =
              frame.selectExpr("sum(twice(amount))").toArrowBatches();
          VectorSchemaRoot batch = batches.next()) {
        print("arrow", ((BigIntVector) batch.getVector(0)).get(0));
      }

      frame.write().option("compression", "zstd").parquet(folder + "/quern");
      try (Connection connection = DriverManager.getConnection("jdbc:quern:");
          ResultSet sum =
              connection
                  .createStatement()
                  .executeQuery("SELECT sum(amount) FROM parquet.`" + folder + "/quern`")) {
        sum.next();
        print("jdbc", sum.getLong(1));
      }

      print(
          "spark reads quern",
          spark.read().parquet(folder + "/quern").selectExpr("count(*)", "sum(amount)").head());
      print(
          "quern reads spark",
          quern
              .read()
              .parquet(folder + "/spark")
              .selectExpr("count(*)", "sum(id)", "count(DISTINCT k)")
              .head());
      print("jars sent", spark.sparkContext().listJars().size());
    }
    print("spark goes on", spark.sql("SELECT count(*) FROM range(7)").head().getLong(0));
    spark.stop();
  }

  private static void print(String label, Object value) {
    System.out.println(label + ": " + value);
  }
}
