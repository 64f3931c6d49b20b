package quern.suites;

import java.util.List;

/** A table, a query or a FROM clause, and the columns that it gives. */
record Relation(String sql, List<Term> columns) {}
