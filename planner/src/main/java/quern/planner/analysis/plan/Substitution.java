package quern.planner.analysis.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import quern.execution.expr.Call;
import quern.execution.expr.ColumnRef;
import quern.execution.expr.Expr;
import quern.execution.expr.Lambda;

/** Replaces parts of expressions from the top down, inside deferred values too. */
public final class Substitution implements UnaryOperator<Expr> {
  /** Picks the parts to replace. */
  @FunctionalInterface
  public interface Replacement {
    /** What takes the place of {@code part}, or null to look at its operands. */
    @Nullable Expr of(Expr part);
  }

  private final Symbols symbols;
  private final Replacement replacement;
  private final Map<ColumnRef, Expr> rewritten = new HashMap<>();

  public Substitution(Symbols symbols, Replacement replacement) {
    this.symbols = symbols;
    this.replacement = replacement;
  }

  @Override
  public Expr apply(Expr expr) {
    Expr replaced = replacement.of(expr);
    if (replaced != null) {
      return replaced;
    }
    if (expr instanceof Call call) {
      List<Expr> arguments = new ArrayList<>();
      for (Expr argument : call.arguments()) {
        arguments.add(apply(argument));
      }
      return call.withArguments(arguments);
    }
    if (expr instanceof Lambda lambda) {
      return new Lambda(lambda.parameters(), apply(lambda.body()));
    }
    return expr instanceof ColumnRef symbol ? applyInside(symbol) : expr;
  }

  /** All uses of one deferred value become uses of one other. */
  private Expr applyInside(ColumnRef symbol) {
    Deferred value = symbols.deferred(symbol);
    if (value == null) {
      return symbol;
    }
    Expr result = rewritten.get(symbol);
    if (result == null) {
      Deferred changed = value.map(this);
      result =
          changed.equals(value)
              ? symbol
              : symbols.defer(symbols.name(symbol), changed, symbols.position(symbol));
      rewritten.put(symbol, result);
    }
    return result;
  }
}
