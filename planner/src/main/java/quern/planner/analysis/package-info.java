/**
 * Gives a syntax tree its meaning: resolves names, checks types and builds Calcite's algebra. Read
 * {@link quern.planner.analysis.Analyzer} first.
 */
@NullMarked
package quern.planner.analysis;

import org.jspecify.annotations.NullMarked;
