/**
 * Digests, Spark's hashes of values, and functions that tell rows and types apart. Read {@link
 * quern.execution.function.hash.HashFunctions} first.
 */
@NullMarked
package quern.execution.function.hash;

import org.jspecify.annotations.NullMarked;
