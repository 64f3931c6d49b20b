/**
 * What each name means at one place in a query. Read {@link quern.planner.analysis.scope.Scope}
 * first.
 */
@NullMarked
package quern.planner.analysis.scope;

import org.jspecify.annotations.NullMarked;
