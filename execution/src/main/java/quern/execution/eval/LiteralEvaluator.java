package quern.execution.eval;

import org.jspecify.annotations.Nullable;
import quern.execution.expr.Literal;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;
import quern.execution.vector.Vectors;

/** A constant. Its buffers are filled once, and shared by the vectors of every length. */
final class LiteralEvaluator implements Evaluator {
  private final Literal literal;
  private final Allocator allocator;
  private @Nullable Vector longest;

  LiteralEvaluator(Literal literal, Allocator allocator) {
    this.literal = literal;
    this.allocator = allocator;
  }

  @Override
  public Vector evaluate(Vector[] columns, int @Nullable [] rows, int count) {
    if (longest == null || longest.length() < count) {
      close();
      longest = Vectors.constant(literal, count, allocator);
    }
    Buffer validity = longest.validity();
    Buffer retained = validity == null ? null : validity.retain();
    return longest.isDictionary()
        ? Vector.dictionary(count, retained, longest.indices().retain(), longest.values().retain())
        : Vector.fixed(literal.type(), count, retained, longest.data().retain());
  }

  void close() {
    if (longest != null) {
      longest.close();
      longest = null;
    }
  }
}
