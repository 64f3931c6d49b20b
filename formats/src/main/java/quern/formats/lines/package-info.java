/** Plain text, as a table of its lines. Read {@link quern.formats.lines.LinesFormat} first. */
@NullMarked
package quern.formats.lines;

import org.jspecify.annotations.NullMarked;
