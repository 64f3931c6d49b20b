/**
 * Binds queries and tables, clause by clause. Read {@link quern.planner.analysis.query.QueryBinder}
 * first, then {@code SelectBinder}.
 */
@NullMarked
package quern.planner.analysis.query;

import org.jspecify.annotations.NullMarked;
