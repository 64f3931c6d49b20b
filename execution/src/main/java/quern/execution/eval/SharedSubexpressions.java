package quern.execution.eval;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quern.execution.expr.Call;
import quern.execution.expr.ColumnRef;
import quern.execution.expr.Expr;

/**
 * Moves each call that occurs more than once into a column of its own, after the input's. A call
 * that only some rows reach stays where it is, since it might fail on the others.
 */
final class SharedSubexpressions {
  private static final Set<String> CONDITIONAL = Set.of("and", "or", "case", "coalesce");

  private final Map<Call, Uses> uses = new HashMap<>();
  private final List<Expr> shared = new ArrayList<>();
  private final List<Expr> outputs = new ArrayList<>();
  private int inputWidth;

  private static final class Uses {
    int count;
    boolean onEveryRow;
    @Nullable Expr replacement;
  }

  SharedSubexpressions(List<Expr> exprs) {
    for (Expr expr : exprs) {
      inputWidth = Math.max(inputWidth, expr.columns().length());
      count(expr, true);
    }
    for (Expr expr : exprs) {
      outputs.add(replace(expr));
    }
  }

  int inputWidth() {
    return inputWidth;
  }

  /** The added columns. Each may read those before it. */
  List<Expr> shared() {
    return shared;
  }

  List<Expr> outputs() {
    return outputs;
  }

  private void count(Expr expr, boolean onEveryRow) {
    if (!(expr instanceof Call call)) {
      return;
    }
    Uses seen = uses.computeIfAbsent(call, unused -> new Uses());
    boolean news = seen.count++ == 0 || (onEveryRow && !seen.onEveryRow);
    seen.onEveryRow |= onEveryRow;
    boolean conditional = CONDITIONAL.contains(call.function());
    // What fails inside `try` must fail there.
    boolean caught = call.function().equals("try");
    for (int i = 0; news && i < call.arguments().size(); i++) {
      count(call.argument(i), onEveryRow && !caught && (i == 0 || !conditional));
    }
  }

  private Expr replace(Expr expr) {
    if (!(expr instanceof Call call)) {
      return expr;
    }
    Uses seen = requireNonNull(uses.get(call));
    if (seen.replacement != null) {
      return seen.replacement;
    }
    Expr replaced = Exprs.mapChildren(call, this::replace);
    if (seen.count == 1 || !seen.onEveryRow || !Exprs.isDeterministic(call)) {
      return replaced;
    }
    seen.replacement = new ColumnRef(inputWidth + shared.size(), call.type());
    shared.add(replaced);
    return seen.replacement;
  }
}
