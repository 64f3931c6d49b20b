package quern.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.IterativeParseTreeWalker;
import org.apache.calcite.sql.parser.SqlParserPos;
import quern.sql.grammar.SqlBaseListener;
import quern.sql.grammar.SqlParser.ParameterContext;
import quern.sql.tree.Parameter;

/** Numbers a statement's parameters in the order of its text. */
final class Parameters extends SqlBaseListener {
  private final Source source;
  private final Map<ParameterContext, Parameter> uses = new HashMap<>();
  private final Map<String, Parameter> byName = new HashMap<>();
  private final List<Parameter> distinct = new ArrayList<>();

  private Parameters(Source source) {
    this.source = source;
  }

  static Parameters of(Source source, List<Token> tokens, ParserRuleContext statement) {
    Parameters parameters = new Parameters(source);
    if (tokens.stream()
        .anyMatch(token -> Scanner.isSymbol(token, '?') || Scanner.isSymbol(token, ':'))) {
      new IterativeParseTreeWalker().walk(parameters, statement);
    }
    return parameters;
  }

  List<Parameter> distinct() {
    return List.copyOf(distinct);
  }

  Parameter node(ParameterContext context) {
    return requireNonNull(uses.get(context));
  }

  @Override
  public void enterParameter(ParameterContext context) {
    SqlParserPos pos = Source.pos(context);
    String name = context.anyName() == null ? null : source.name(context.anyName());
    if (!distinct.isEmpty() && (distinct.get(0).name == null) != (name == null)) {
      throw Errors.syntax(pos, "A statement cannot have both `?` and `:name` parameters");
    }
    Parameter earlier = name == null ? null : byName.get(name);
    Parameter parameter =
        new Parameter(pos, name, earlier == null ? distinct.size() : earlier.index);
    uses.put(context, parameter);
    if (earlier == null) {
      distinct.add(parameter);
      if (name != null) {
        byName.put(name, parameter);
      }
    }
  }
}
