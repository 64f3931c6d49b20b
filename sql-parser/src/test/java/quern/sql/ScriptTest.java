package quern.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import quern.error.Position;

class ScriptTest {
  @Test
  void splitsOnlyAtBareSemicolons() {
    Script script =
        new Script("; SELECT ';\\';', `;` /* ; */ -- ;\n;\n/* x */ SELECT '😀' ; -- end");
    assertThat(script.next(Dialect.SPARK))
        .isEqualTo(new Script.Part("SELECT ';\\';', `;` /* ; */ -- ;", new Position(1, 3), true));
    assertThat(script.next(Dialect.SPARK))
        .isEqualTo(new Script.Part("SELECT '😀'", new Position(3, 9), true));
    assertThat(script.next(Dialect.SPARK)).isNull();
  }

  @Test
  void anUnclosedStringTakesTheRest() {
    assertThat(new Script("SELECT 'a; b").next(Dialect.SPARK))
        .isEqualTo(new Script.Part("SELECT 'a; b", new Position(1, 1), false));
  }

  @Test
  void theDialectMayChangeBetweenStatements() {
    Script script = new Script("a;\n b '\\'; c ''");
    assertThat(script.next(Dialect.SPARK))
        .isEqualTo(new Script.Part("a", new Position(1, 1), true));
    assertThat(script.next(Dialect.STANDARD))
        .isEqualTo(new Script.Part("b '\\'", new Position(2, 2), true));
  }
}
