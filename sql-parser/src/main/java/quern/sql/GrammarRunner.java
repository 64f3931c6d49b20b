package quern.sql;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.ParserATNSimulator;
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
    setInterpreter(new Prediction(this));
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

  /**
   * A comma goes on with a list of expressions. After VALUES it might also start the next table,
   * and looking ahead for which, through all that reads as either, would take quadratic time.
   */
  private static final class Prediction extends ParserATNSimulator {
    private static final int GO_ON = 1;

    Prediction(SqlParser parser) {
      super(parser, parser.getATN(), _decisionToDFA, _sharedContextCache);
    }

    @Override
    public int adaptivePredict(TokenStream input, int decision, ParserRuleContext context) {
      boolean goesOn =
          atn.getDecisionState(decision).ruleIndex == RULE_expressions
              && Scanner.isSymbol(input.LT(1), ',')
              && input.LA(2) != LATERAL
              && input.LA(2) != VALUES;
      return goesOn ? GO_ON : super.adaptivePredict(input, decision, context);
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
