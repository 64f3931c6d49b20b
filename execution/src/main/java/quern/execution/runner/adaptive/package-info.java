/**
 * Changes a running plan by what its data turns out to be: sizes, skew, join keys and the bounds of
 * a top n. Read {@link quern.execution.runner.adaptive.Corrections} first.
 */
@NullMarked
package quern.execution.runner.adaptive;

import org.jspecify.annotations.NullMarked;
