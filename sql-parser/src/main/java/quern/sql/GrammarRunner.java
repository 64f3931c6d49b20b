package quern.sql;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import quern.sql.grammar.SqlBaseListener;
import quern.sql.grammar.SqlParser;

/** Runs the generated parser: first the fast way, and only if that fails the exact way. */
final class GrammarRunner extends SqlParser {
  /** A level of a statement takes a few rules, so no statement within the limits needs more. */
  private static final int MAX_RULE_DEPTH = 4 * Limits.MAX_DEPTH;

  private GrammarRunner(CommonTokenStream tokens, PredictionMode mode) {
    super(tokens);
    removeErrorListeners();
    setErrorHandler(new BailErrorStrategy());
    getInterpreter().setPredictionMode(mode);
    addParseListener(new DepthGuard());
  }

  static <T> T parse(CommonTokenStream tokens, Function<SqlParser, T> rule) {
    try {
      return rule.apply(new GrammarRunner(tokens, PredictionMode.SLL));
    } catch (ParseCancellationException perhapsOnlyInSll) {
      tokens.seek(0);
    }
    try {
      return rule.apply(new GrammarRunner(tokens, PredictionMode.LL));
    } catch (ParseCancellationException e) {
      throw new SyntaxErrors(tokens).explain((RecognitionException) requireNonNull(e.getCause()));
    }
  }

  /** Stops what nests without brackets, such as CASE, NOT and types. */
  private static final class DepthGuard extends SqlBaseListener {
    private int depth;

    @Override
    public void enterEveryRule(ParserRuleContext context) {
      if (++depth > MAX_RULE_DEPTH) {
        throw Limits.tooDeep(Source.pos(context));
      }
    }

    @Override
    public void exitEveryRule(ParserRuleContext context) {
      depth--;
    }
  }
}
