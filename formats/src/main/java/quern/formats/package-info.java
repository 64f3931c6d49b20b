/** Files as tables. Read {@link quern.formats.Formats} first. */
@NullMarked
package quern.formats;

import org.jspecify.annotations.NullMarked;
