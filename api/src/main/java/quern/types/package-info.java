/**
 * Types and schemas under Spark's names, each a view of one of the engine's. Read {@link
 * quern.types.DataTypes} first.
 */
@NullMarked
package quern.types;

import org.jspecify.annotations.NullMarked;
