/**
 * Runs physical plans on batches of Arrow buffers, and knows no Calcite. This package has what
 * every operator shares: read {@link quern.execution.Operator} first.
 */
@NullMarked
package quern.execution;

import org.jspecify.annotations.NullMarked;
