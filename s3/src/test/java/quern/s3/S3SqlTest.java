package quern.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quern.testing.Databases;
import quern.testing.RemoteSqlContract;
import quern.testing.RemoteStore;

@Tag("servers")
class S3SqlTest extends RemoteSqlContract {
  @RegisterExtension static final S3Server SERVER = new S3Server();

  @Override
  protected RemoteStore newStore() {
    return SERVER.newStore();
  }

  @Test
  void runsTheManualsExample() throws IOException, SQLException {
    String manual = Files.readString(Path.of("../docs/s3-and-hdfs.md"));
    String[] statements = manual.split("```text\n")[1].split("```")[0].split(";\n");
    run(statements[0]);
    assertThat(rows(statements[1])).containsExactlyInAnyOrder("0 34", "1 33", "2 33");
  }

  @Test
  void aFailedQueryAbortsItsUpload() {
    String query = "SELECT repeat('x', 100), 1 div (id - 299999) FROM range(0, 300000, 1, 1)";
    assertThatThrownBy(() -> run("COPY (" + query + ") TO '@/large.csv'"))
        .hasMessageContaining("DIVIDE_BY_ZERO");
    assertThat(SERVER.unfinishedUploads()).isEmpty();
    assertThat(store.files()).isEmpty();
  }

  @Test
  void showsNoCredentialInPlansOrReports() throws SQLException {
    String options = " OPTIONS (path '@/t', 's3.secret.key' '" + TestAccount.SECRET_KEY + "')";
    run(
        "CREATE TABLE t USING json" + options + " AS SELECT 1 AS n",
        "CREATE TEMPORARY VIEW v USING json" + options);

    for (String report :
        List.of(
            "EXPLAIN SELECT * FROM t, v",
            "EXPLAIN ANALYZE SELECT * FROM t, v",
            "DESCRIBE EXTENDED t",
            "DESCRIBE EXTENDED v",
            "SET",
            "SET s3.secret.key")) {
      assertThat(String.join("\n", rows(report)))
          .as(report)
          .isNotEmpty()
          .doesNotContain(TestAccount.SECRET_KEY, TestAccount.ACCESS_KEY);
    }
  }

  @Test
  void storesNoCredentialInADatabaseFolder(@TempDir Path folder) throws IOException, SQLException {
    String table = "CREATE TABLE %s USING json OPTIONS (path '" + store.path("t") + "'%s)";
    String secret = ", s3.secret.key '" + TestAccount.SECRET_KEY + "'";
    try (Connection database = connect(folder.toString())) {
      Databases.execute(database, List.of(table.formatted("t", "") + " AS SELECT 1 AS n"));
      assertThatThrownBy(() -> Databases.execute(database, List.of(table.formatted("u", secret))))
          .hasMessageContaining("Give it as a setting");
    }
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(file)
                      .content(UTF_8)
                      .doesNotContain(TestAccount.SECRET_KEY, TestAccount.ACCESS_KEY));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
    IO_ERROR | CREATE TEMP VIEW v USING json OPTIONS (path '@/t', 's3.secret.key' 'hidden')
    IO_ERROR | CREATE TABLE t USING csv OPTIONS (path '@/t', s3.secret.key 'hidden') AS SELECT 1
    INVALID_SETTING | CREATE TEMP VIEW v USING json OPTIONS (path '@/t', s3.secert.key 'hidden')
    PARSE_SYNTAX_ERROR | CREATE TEMP VIEW v USING json OPTIONS (s3.secret.key 'hidden',)
    PARSE_SYNTAX_ERROR | CREATE TEMP VIEW v USING json OPTIONS (s3.secret.key == = 'hidden')
    INVALID_ARGUMENT | SELECT * FROM 's3a://key:hidden@bucket/a.json'
    INVALID_ARGUMENT | SELECT * FROM 's3a://key:hidden@bucket/a'
    INVALID_ARGUMENT | COPY (SELECT 1) TO 's3a://key:hidden@bucket/a'
    """)
  void showsNoCredentialInAnError(String code, String sql) {
    assertThatThrownBy(() -> run(sql))
        .hasMessageContaining(code)
        .satisfies(
            error ->
                assertThat(stackTrace(error)).doesNotContain("hidden", TestAccount.ACCESS_KEY));
  }

  private static String stackTrace(Throwable error) {
    StringWriter text = new StringWriter();
    error.printStackTrace(new PrintWriter(text));
    return text.toString();
  }
}
