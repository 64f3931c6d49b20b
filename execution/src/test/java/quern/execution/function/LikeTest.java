package quern.execution.function;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.execution.function.Calls.call;
import static quern.execution.type.Primitive.STRING;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import quern.execution.eval.Evaluation;
import quern.execution.expr.ColumnRef;
import quern.execution.expr.Literal;

/** LIKE against regular expressions. */
final class LikeTest {
  @RegisterExtension final Evaluation evaluation = new Evaluation();
  private final Random random = new Random(3);

  @Test
  void matchesAsTheEquivalentRegularExpression() {
    for (int round = 0; round < 400; round++) {
      String pattern = text(round % 2 == 0 ? "aaaabé%%" : "abé😀%_", 12);
      Pattern regex = Pattern.compile(pattern.replace("_", ".").replace("%", ".*"));
      List<String> texts = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        texts.add(text("aaaabé😀", 30));
        texts.add(pattern.replace("%", text("abé", 11)).replace("_", text("a😀", 3)));
      }
      assertThat(
              evaluation.values(
                  call("like", new ColumnRef(0, STRING), Literal.ofString(pattern)),
                  evaluation.vectorOf(STRING, texts)))
          .as(pattern)
          .isEqualTo(texts.stream().map(regex.asMatchPredicate()::test).toList());
    }
  }

  private String text(String alphabet, int lengthBound) {
    int[] letters = alphabet.codePoints().toArray();
    int[] chosen =
        random.ints(random.nextInt(lengthBound), 0, letters.length).map(i -> letters[i]).toArray();
    return new String(chosen, 0, chosen.length);
  }
}
