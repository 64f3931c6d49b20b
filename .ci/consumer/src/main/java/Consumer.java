import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import quern.Functions;
import quern.Quern;

/** Prints 42 for each way to use Quern, and then for each JDBC URL among its arguments. */
public final class Consumer {
  public static void main(String[] urls) throws SQLException {
    try (Quern quern = Quern.builder().open()) {
      quern.sql("COPY (SELECT id, id % 2 AS odd FROM range(13)) TO 'target/numbers.json'");
      quern.sql("COPY (FROM 'target/numbers.json') TO 'target/numbers.parquet'");
      String evenSum = "SELECT sum(id) FROM 'target/numbers.parquet' WHERE odd = 0";
      System.out.println(quern.sql(evenSum).collectAsList().get(0).get(0));
      System.out.println(quern.range(50).filter(Functions.col("id").geq(8)).count());
      System.out.println(quern.parallelize(List.of(1, 2, 4)).map(n -> n * 6).reduce(Integer::sum));
    }
    for (String url : urls) {
      try (Connection connection = DriverManager.getConnection(url);
          ResultSet rows = connection.createStatement().executeQuery("VALUES (6 * 7)")) {
        rows.next();
        System.out.println(rows.getInt(1));
      }
    }
  }
}
