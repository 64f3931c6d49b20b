/**
 * What functions there are, which types they take and give, and the forms that their kernels may
 * have. Read {@link quern.execution.function.FunctionRegistry} first to call a function, and {@link
 * quern.execution.function.FunctionFamily} to add one.
 */
@NullMarked
package quern.execution.function;

import org.jspecify.annotations.NullMarked;
