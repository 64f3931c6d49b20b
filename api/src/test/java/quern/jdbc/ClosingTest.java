package quern.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import quern.rdd.RddContext;
import quern.rdd.SchedulerEvent;

class ClosingTest {
  @Test
  void aStatementClosedWhileItStartsLeavesNoResultOpen() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:quern:?threads=2")) {
      QuernStatement statement = connection.createStatement().unwrap(QuernStatement.class);
      RddContext context = connection.unwrap(RddContext.class);
      context.addListener(
          event -> {
            if (event instanceof SchedulerEvent.StageStarted) {
              statement.close();
            }
          });
      assertThatThrownBy(() -> statement.executeQuery("SELECT id FROM range(100000)"))
          .hasMessageContaining("The statement is closed");
      // The budget can change only while no result is open.
      assertThat(connection.createStatement().executeUpdate("SET memory = 77m")).isZero();
    }
  }

  @Test
  void aPoolKeepsItsConnectionAfterTheUseOfAClosedResultOrStatement() throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl("jdbc:quern:mem:closing");
      pool.setMaximumPoolSize(1);
      try (Connection connection = pool.getConnection()) {
        Statement statement = connection.createStatement();
        statement.execute("CREATE TABLE t AS SELECT 7 AS a");
        ResultSet rows = statement.executeQuery("TABLE t");
        statement.close();
        assertThatThrownBy(rows::next).hasFieldOrPropertyWithValue("SQLState", "24000");
        assertThatThrownBy(() -> statement.execute("TABLE t"))
            .hasFieldOrPropertyWithValue("SQLState", "24000");
      }
      try (Connection connection = pool.getConnection()) {
        ResultSet rows = connection.createStatement().executeQuery("TABLE t");
        assertThat(rows.next()).isTrue();
        assertThat(rows.getInt(1)).isEqualTo(7);
      }
    }
  }

  @Test
  void abortClosesAtOnceAndLeavesTheWaitingToTheExecutor() throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:quern:?threads=2");
    RddContext context = connection.unwrap(RddContext.class);
    ResultSet rows = connection.createStatement().executeQuery("SELECT id FROM range(100000000)");
    assertThat(rows.next()).isTrue();
    List<Runnable> work = new ArrayList<>();
    connection.abort(work::add);
    assertThat(connection.isClosed()).isTrue();
    assertThatThrownBy(rows::next).hasFieldOrPropertyWithValue("SQLState", "08003");
    assertThat(context.memory().used()).isPositive();
    work.forEach(Runnable::run);
    assertThat(context.memory().used()).isZero();
  }
}
