package quern;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ListAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** A session for each test, with a small table that has NULLs and ties. */
abstract class FrameFixture {
  final Quern quern = Quern.builder().config("threads", 2).open();

  final DataFrame sales =
      quern.sql(
          """
      SELECT * FROM VALUES (1, 'east', 10, 'PAID'), (2, 'east', 30, 'PAID'), (3, 'west', 20, 'OPEN'),
        (4, 'west', NULL, 'PAID'), (5, NULL, 30, 'PAID') AS t(id, region, amount, status)""");

  @AfterEach
  void closeSession() {
    quern.close();
  }

  static ListAssert<String> assertRows(Dataset<?> rows) {
    return assertThat(rows.collectAsList().stream().map(String::valueOf).toList());
  }

  static AbstractThrowableAssert<?, ? extends Throwable> assertFails(
      ErrorCode code, ThrowingCallable call) {
    return assertThatThrownBy(call)
        .isInstanceOf(QuernException.class)
        .hasMessageStartingWith("[" + code + "]");
  }

  static long occurrences(String word, Dataset<?> rows) {
    return rows.explainString()
        .lines()
        .filter(line -> line.matches("[ :+-]*" + word + ".*"))
        .count();
  }
}
