/**
 * Logic, comparison and choice. Read {@link quern.execution.function.logic.LogicOperators} first.
 */
@NullMarked
package quern.execution.function.logic;

import org.jspecify.annotations.NullMarked;
