/** Steers the JVM's compiler, with {@link quern.execution.jit.OutOfLine}. */
@NullMarked
package quern.execution.jit;

import org.jspecify.annotations.NullMarked;
