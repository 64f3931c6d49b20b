package quern.execution.function.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import quern.execution.expr.Literal;
import quern.execution.memory.Allocator;
import quern.execution.memory.Arena;
import quern.execution.memory.BufferPool;
import quern.execution.type.Primitive;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;
import quern.execution.vector.Vectors;
import quern.rdd.memory.MemoryBudget;

class PlainJsonTest {
  private static final List<String> PATHS = List.of("$", "$.a", "$.a.b", "$[1]", "$.b[0].a");
  private static final List<String> SCALARS =
      List.of(
          "0", "-0", "-12", "1.50", "2e3", "true", "null", "\"\"", "\"é x\"", "\"a\\\"\"", "'a'");
  private static final String DAMAGE = "{}[],:\"\\0-.e \tx";

  private final Random random = new Random(1);

  @Test
  void findsWhatTheParserDoes() {
    try (BufferPool pool = new BufferPool(new MemoryBudget(1 << 26));
        Arena arena = pool.newArena()) {
      Allocator allocator = arena.newAllocator();
      for (String spelling : PATHS) {
        JsonPath path = new JsonPath(spelling, new Json());
        for (int i = 0; i < 3000; i++) {
          String text = i % 3 == 0 ? damaged(value(3)) : value(3);
          try (Vector texts = Vectors.constant(Literal.ofString(text), 1, allocator);
              VectorBuilder out = new VectorBuilder(Primitive.STRING, 1, allocator)) {
            path.extract(texts, 0, out);
            try (Vector found = out.build()) {
              assertThat(Vectors.get(found, 0))
                  .as("%s of %s", spelling, text)
                  .isEqualTo(path.extract(text));
            }
          }
        }
      }
    }
  }

  private String value(int depth) {
    int kind = depth == 0 ? 0 : random.nextInt(4);
    if (kind == 0) {
      return SCALARS.get(random.nextInt(SCALARS.size()));
    }
    StringJoiner children =
        kind == 1 ? new StringJoiner(",", "[", "]") : new StringJoiner(", ", "{", " }");
    for (int i = random.nextInt(4); i > 0; i--) {
      children.add(
          (kind == 1 ? "" : random.nextBoolean() ? "\"a\":" : "\"b\" : ") + value(depth - 1));
    }
    return children.toString();
  }

  private String damaged(String text) {
    int at = random.nextInt(text.length());
    return text.substring(0, at)
        + DAMAGE.charAt(random.nextInt(DAMAGE.length()))
        + text.substring(random.nextBoolean() ? at + random.nextInt(2) : text.length());
  }
}
