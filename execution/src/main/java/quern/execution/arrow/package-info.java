/**
 * Turns batches into Arrow's {@code VectorSchemaRoot}s and back. Read {@link
 * quern.execution.arrow.ArrowExport} first.
 */
@NullMarked
package quern.execution.arrow;

import org.jspecify.annotations.NullMarked;
