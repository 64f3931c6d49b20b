package quern.suites;

import java.util.List;
import java.util.stream.Collectors;

/** A column or an expression of a generated query. */
record Term(String sql, ValueType type) {
  static String join(List<Term> terms) {
    return terms.stream().map(Term::sql).collect(Collectors.joining(", "));
  }
}
