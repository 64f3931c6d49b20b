/**
 * Functions of arrays, maps and structs, those that take lambdas, and generators. Read {@link
 * quern.execution.function.collection.ArrayAccess} first.
 */
@NullMarked
package quern.execution.function.collection;

import org.jspecify.annotations.NullMarked;
