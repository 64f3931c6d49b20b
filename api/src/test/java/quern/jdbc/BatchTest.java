package quern.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import quern.rdd.RddContext;
import quern.rdd.SchedulerEvent;

/** A batch gives what its entries would give one by one. */
class BatchTest {
  private final Connection connection;

  BatchTest() throws SQLException {
    connection = DriverManager.getConnection("jdbc:quern:");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void manyRowsTakeOneJob() throws SQLException {
    execute("CREATE TABLE t (a BIGINT, s STRING, price DECIMAL(9, 2), c INT DEFAULT 5)");
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (s, a, price) VALUES (upper(?), ?, ?)");
    for (int i = 0; i < 5_000; i++) {
      insert.setString(1, "x");
      insert.setInt(2, i);
      insert.setBigDecimal(3, i % 2 == 0 ? null : BigDecimal.valueOf(10, i % 4 - 1));
      insert.addBatch();
    }
    AtomicInteger jobs = new AtomicInteger();
    connection
        .unwrap(RddContext.class)
        .addListener(event -> jobs.addAndGet(event instanceof SchedulerEvent.JobStarted ? 1 : 0));
    assertThat(insert.executeBatch()).hasSize(5_000).containsOnly(1);
    assertThat(jobs).hasValueLessThanOrEqualTo(1);
    assertThat(values("concat_ws(' ', sum(a), max(s), sum(price), sum(c))"))
        .containsExactly("12497500 X 12625.00 25000");
    assertThat(insert.executeBatch()).isEmpty();
  }

  @Test
  void rowsDoNotWidenEachOther() throws SQLException {
    execute("CREATE TABLE t (s STRING)");
    for (String cell : List.of("?", "CAST(? AS STRING)", "coalesce(?, NULL)")) {
      execute("TRUNCATE TABLE t");
      batch(
              "INSERT INTO t VALUES (" + cell + ")",
              1,
              new BigDecimal("1.5"),
              new BigDecimal("1.50"),
              2.5,
              "x")
          .executeBatch();
      assertThat(values("s")).containsExactly("1", "1.5", "1.50", "2.5", "x");
    }
  }

  @Test
  void aRowThatReadsTheTableSeesTheRowsBeforeIt() throws SQLException {
    execute("CREATE TABLE t (a BIGINT)");
    execute("CREATE TEMPORARY FUNCTION rows_so_far() RETURN SELECT count(*) FROM t");
    batch("INSERT INTO t VALUES (? + (SELECT count(*) FROM t))", 10, 10).executeBatch();
    batch("INSERT INTO t VALUES (? + rows_so_far())", 10, 10).executeBatch();
    assertThat(values("a")).containsExactly("10", "11", "12", "13");
  }

  @Test
  void eachEntryMayNameItsTable() throws SQLException {
    execute("CREATE TABLE t (a INT)");
    execute("CREATE TABLE u (a INT)");
    batch("INSERT INTO IDENTIFIER(?) VALUES (1)", "t", "u").executeBatch();
    assertThat(values("a")).containsExactly("1");
  }

  @Test
  void theRowsBeforeABadOneStay() throws SQLException {
    execute("CREATE TABLE t (a DECIMAL(2, 1) NOT NULL)");
    for (Object bad : new Object[] {null, "text", new BigDecimal("9.95")}) {
      execute("TRUNCATE TABLE t");
      PreparedStatement insert =
          batch("INSERT INTO t VALUES (?)", 1, 2.0, new BigDecimal("2.95"), bad, 5);
      BatchUpdateException failure =
          catchThrowableOfType(BatchUpdateException.class, insert::executeBatch);
      assertThat(failure.getUpdateCounts()).containsExactly(1, 1, 1);
      assertThat(values("a")).containsExactly("1.0", "2.0", "3.0");
    }
  }

  @Test
  void aNullOfAnyTypeFitsAnyColumn() throws SQLException {
    execute("CREATE TABLE t (a INT)");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
    assertThat(insert.getParameterMetaData().getParameterType(1)).isEqualTo(Types.INTEGER);
    insert.setNull(1, Types.VARCHAR);
    insert.executeUpdate();
    assertThat(values("a")).containsExactly((String) null);
  }

  private PreparedStatement batch(String sql, Object... values) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (Object value : values) {
      statement.setObject(1, value);
      statement.addBatch();
    }
    return statement;
  }

  private void execute(String sql) throws SQLException {
    connection.createStatement().execute(sql);
  }

  private List<String> values(String expression) throws SQLException {
    return JdbcTest.column(
        connection.createStatement().executeQuery("SELECT " + expression + " AS v FROM t"), "v");
  }
}
