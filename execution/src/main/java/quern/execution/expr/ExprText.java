package quern.execution.expr;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import quern.execution.type.Primitive;

/** Writes an expression as SQL-like text, for plans. */
public final class ExprText {
  private static final Set<String> INFIX =
      Set.of(
          "and", "or", "=", "<>", "<", "<=", ">", ">=", "<=>", "+", "-", "*", "/", "%", "div",
          "like");
  private static final int SHOWN_ARGUMENTS = 20;

  private ExprText() {}

  /** The text of {@code expr} over columns with these names. */
  public static String of(Expr expr, List<String> names) {
    if (expr instanceof ColumnRef column) {
      return names.get(column.index());
    }
    if (expr instanceof Literal literal) {
      return literal(literal);
    }
    if (expr instanceof LambdaVariable variable) {
      return "x" + variable.id();
    }
    if (expr instanceof Lambda lambda) {
      return "(" + list(lambda.parameters(), names) + ") -> " + of(lambda.body(), names);
    }
    return call((Call) expr, names);
  }

  /** The expressions with commas between them; a long list is cut short. */
  public static String list(List<? extends Expr> exprs, List<String> names) {
    String shown =
        exprs.stream()
            .limit(SHOWN_ARGUMENTS)
            .map(e -> of(e, names))
            .collect(Collectors.joining(", "));
    int hidden = exprs.size() - SHOWN_ARGUMENTS;
    return hidden > 0 ? shown + ", and " + hidden + " more" : shown;
  }

  private static String call(Call call, List<String> names) {
    String function = call.function();
    List<Expr> arguments = call.arguments();
    if (isInfix(call)) {
      return arguments.stream()
          .map(a -> isInfix(a) ? "(" + of(a, names) + ")" : of(a, names))
          .collect(Collectors.joining(" " + function.toUpperCase(Locale.ROOT) + " "));
    }
    return switch (function) {
      case "cast", "try_cast" ->
          function + "(" + of(call.argument(0), names) + " AS " + call.type() + ")";
      case "in" ->
          of(call.argument(0), names)
              + " IN ("
              + list(arguments.subList(1, arguments.size()), names)
              + ")";
      default -> function + "(" + list(arguments, names) + ")";
    };
  }

  private static boolean isInfix(Expr expr) {
    return expr instanceof Call call && INFIX.contains(call.function());
  }

  private static String literal(Literal literal) {
    Object value = literal.value();
    if (value == null) {
      return "NULL";
    }
    if (value instanceof String text) {
      return "'" + text.replace("\n", "\\n") + "'";
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof Long number && literal.type() == Primitive.DATE) {
      return "DATE '" + LocalDate.ofEpochDay(number) + "'";
    }
    return value instanceof Long && !literal.type().isIntegral()
        ? literal.type() + "(" + value + ")"
        : value.toString();
  }
}
