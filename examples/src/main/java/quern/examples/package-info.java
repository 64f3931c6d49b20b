/** Small, whole programs that use Quern. Read {@link quern.examples.WordCount} first. */
@NullMarked
package quern.examples;

import org.jspecify.annotations.NullMarked;
