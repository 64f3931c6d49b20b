package quern.sql;

import java.io.Reader;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.SimpleCharStream;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.SqlParserImplTokenManager;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** Parses a query with Calcite's own parser. */
final class StandardParser {
  private static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "TABLE", "(");

  /** Words that Calcite reserves, though they are common names and no query needs them. */
  private static final Set<String> FREED_WORDS =
      Set.of(
          "AT",
          "AVG",
          "COUNT",
          "LANGUAGE",
          "MAX",
          "METHOD",
          "MIN",
          "MODULE",
          "RANK",
          "RESULT",
          "RETURNS",
          "START",
          "SUM",
          "VALUE");

  private StandardParser() {}

  static boolean startsQuery(org.antlr.v4.runtime.Token first) {
    return QUERY_STARTS.contains(Source.upper(first));
  }

  static SqlNode parse(String sql) {
    SqlParser.Config config =
        SqlParser.config()
            .withUnquotedCasing(Casing.UNCHANGED)
            .withIdentifierMaxLength(Integer.MAX_VALUE)
            .withConformance(SqlConformanceEnum.LENIENT)
            .withParserFactory(StandardParser::newParser);
    try {
      SqlNode parsed = SqlParser.create(sql, config).parseQuery();
      SqlNode query = new StandardQueries(sql).query(parsed);
      Limits.checkDepth(query);
      return query;
    } catch (SqlParseException e) {
      SqlParserPos pos = Objects.requireNonNullElse(e.getPos(), SqlParserPos.ZERO);
      throw Errors.syntax(pos, problem(e))
          .withHint("The dialect is standard; SET dialect = spark reads Spark's syntax.");
    }
  }

  /** Calcite's first sentence, without the position that it repeats. */
  private static String problem(SqlParseException e) {
    String sentence = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    return "Syntax error: "
        + Errors.excerpt(sentence.replaceFirst(" at line \\d+, column \\d+.*|\\.$", ""));
  }

  private static SqlParserImpl newParser(Reader text) {
    SqlParserImpl parser = new SqlParserImpl(Reader.nullReader());
    parser.token_source = new Tokens(text);
    return parser;
  }

  /** Calcite's lexer, but that a freed word, and any word after a dot, is a name. */
  private static final class Tokens extends SqlParserImplTokenManager {
    private boolean afterDot;

    Tokens(Reader text) {
      super(new Characters(text));
    }

    @Override
    public Token getNextToken() {
      Token token = super.getNextToken();
      boolean isWord = !token.image.isEmpty() && token.image.chars().allMatch(Character::isLetter);
      if (isWord && (afterDot || FREED_WORDS.contains(token.image.toUpperCase(Locale.ROOT)))) {
        token.kind = SqlParserImplConstants.IDENTIFIER;
      }
      afterDot = token.kind == SqlParserImplConstants.DOT;
      return token;
    }
  }

  /** Counts a tab as one column, as every other position does. */
  private static final class Characters extends SimpleCharStream {
    Characters(Reader text) {
      super(text);
      tabSize = 1;
    }
  }
}
