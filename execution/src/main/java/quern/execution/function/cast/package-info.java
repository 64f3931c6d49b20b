/**
 * CAST and TRY_CAST, and values as text. Read {@link quern.execution.function.cast.Casts} first.
 */
@NullMarked
package quern.execution.function.cast;

import org.jspecify.annotations.NullMarked;
