/**
 * Text files as RDDs of lines, and RDDs as text files. Read {@link quern.rdd.text.TextFileRdd}
 * first.
 */
@NullMarked
package quern.rdd.text;

import org.jspecify.annotations.NullMarked;
