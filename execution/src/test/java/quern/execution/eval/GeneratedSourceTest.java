package quern.execution.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.execution.function.Calls.call;
import static quern.execution.type.Primitive.BIGINT;
import static quern.execution.type.Primitive.STRING;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import quern.execution.expr.ColumnRef;
import quern.execution.expr.Expr;
import quern.execution.expr.Literal;

/** A user's values and names stay data: the text of a generated loop does not depend on them. */
final class GeneratedSourceTest {
  private static final List<String> AWKWARD =
      List.of(
          "\"; marker(); \"",
          "marker\\",
          "*/ marker /*",
          "\\u0022marker\\u000a",
          "'marker'\n// ",
          "} marker {");

  @RegisterExtension final Evaluation evaluation = new Evaluation();

  @Test
  void literalsAndNamesLeaveTheSourceUnchanged() {
    evaluate("plain", 1);
    Set<String> sources = LoopGenerator.compiledSources();
    assertThat(sources).anyMatch(source -> source.contains("Math.sqrt"));
    for (String text : AWKWARD) {
      evaluate(text, 987_654_321);
    }
    assertThat(LoopGenerator.compiledSources())
        .isSubsetOf(sources)
        .allSatisfy(
            source ->
                assertThat(source)
                    .doesNotContain("marker", "987654321", "\"", "'", "\\", "/*", "//"));
  }

  /** The text is a literal, a value and a field's name, all below arithmetic that is compiled. */
  private void evaluate(String text, long number) {
    Expr struct = call("named_struct", Literal.ofString(text), new ColumnRef(0, BIGINT));
    Expr json = call("to_json", struct);
    Expr found =
        call(
            "instr",
            call("concat", Literal.ofString("abc"), new ColumnRef(1, STRING), json),
            Literal.ofString(text));
    Expr sum = call("+", call("sqrt", found), Literal.ofLong(number));
    assertThat(
            evaluation.values(sum, evaluation.vector(BIGINT, 7L), evaluation.vector(STRING, text)))
        .containsExactly(number + 2.0);
  }
}
