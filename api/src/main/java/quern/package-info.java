/** The Java API, whose names are those of Spark's. Read {@link quern.Quern} first. */
@NullMarked
package quern;

import org.jspecify.annotations.NullMarked;
