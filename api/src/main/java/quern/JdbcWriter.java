package quern;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.type.DecimalType;
import quern.execution.type.Field;
import quern.execution.type.Primitive;
import quern.planner.catalog.Names;
import quern.rdd.CloseableIterator;

/** Writes a table of another database, through one connection and in one transaction. */
final class JdbcWriter {
  private JdbcWriter() {}

  static void write(DataFrame given, JdbcTarget target, SaveMode mode) {
    List<Field> fields = given.frame.schema().fields();
    List<String> types = fields.stream().map(JdbcWriter::standardType).toList();
    try (Connection connection = target.connect();
        Statement statement = connection.createStatement()) {
      boolean exists = exists(connection, target);
      if (exists && mode == SaveMode.ErrorIfExists) {
        throw new QuernException(
                ErrorCode.TABLE_OR_VIEW_ALREADY_EXISTS,
                "The table " + target.table() + " already exists")
            .withHint("Choose the mode overwrite or append.");
      }
      if (exists && mode == SaveMode.Ignore) {
        return;
      }
      // The rows may come from the table that they replace, and a failure must come before the
      // DROP.
      DataFrame rows = exists ? given.localCheckpoint() : given;
      List<String> names = new ArrayList<>();
      for (Field field : fields) {
        names.add(JdbcTarget.quoted(field.name(), connection));
      }
      connection.setAutoCommit(false);
      try {
        boolean replaces = exists && mode == SaveMode.Overwrite;
        if (replaces) {
          statement.execute((target.truncates() ? "DELETE FROM " : "DROP TABLE ") + target.table());
        }
        if (!exists || (replaces && !target.truncates())) {
          statement.execute(
              IntStream.range(0, names.size())
                  .mapToObj(i -> names.get(i) + " " + types.get(i))
                  .collect(Collectors.joining(", ", "CREATE TABLE " + target.table() + " (", ")")));
        }
        insert(rows, names, connection, target);
        connection.commit();
      } catch (SQLException | RuntimeException e) {
        connection.rollback();
        throw e;
      }
    } catch (SQLException e) {
      throw target.failure(e);
    }
  }

  private static void insert(
      DataFrame rows, List<String> names, Connection connection, JdbcTarget target)
      throws SQLException {
    String sql =
        "INSERT INTO "
            + target.table()
            + " ("
            + String.join(", ", names)
            + ") VALUES ("
            + String.join(", ", Collections.nCopies(names.size(), "?"))
            + ")";
    try (PreparedStatement insert = connection.prepareStatement(sql);
        CloseableIterator<Row> all = rows.toLocalIterator()) {
      for (long count = 1; all.hasNext(); count++) {
        Row row = all.next();
        for (int i = 0; i < row.size(); i++) {
          Object value = row.get(i);
          insert.setObject(
              i + 1,
              value instanceof java.sql.Timestamp time
                  ? time.toInstant().atOffset(ZoneOffset.UTC)
                  : value);
        }
        insert.addBatch();
        if (count % target.rowsAtOnce() == 0 || !all.hasNext()) {
          insert.executeBatch();
        }
      }
    }
  }

  private static boolean exists(Connection connection, JdbcTarget target) {
    try (Statement probe = connection.createStatement()) {
      return probe.execute("SELECT * FROM " + target.table() + " WHERE 1 = 0");
    } catch (SQLException missing) {
      return false;
    }
  }

  private static String standardType(Field field) {
    if (field.type() instanceof DecimalType) {
      return field.type().toString();
    }
    String name =
        !(field.type() instanceof Primitive primitive)
            ? null
            : switch (primitive) {
              case BOOLEAN, BIGINT, DATE -> primitive.name();
              case TINYINT, SMALLINT -> "SMALLINT";
              case INT -> "INTEGER";
              case FLOAT -> "REAL";
              case DOUBLE -> "DOUBLE PRECISION";
              case STRING -> "TEXT";
              case BINARY -> "BLOB";
              case TIMESTAMP -> "TIMESTAMP WITH TIME ZONE";
              case TIMESTAMP_NTZ -> "TIMESTAMP";
              case VOID, INTERVAL -> null;
            };
    if (name == null) {
      throw QuernException.unsupported(
          "Writing the "
              + field.type()
              + " column "
              + Names.quoted(field.name())
              + " through JDBC");
    }
    return name;
  }
}
