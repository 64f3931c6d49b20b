/**
 * Single values as text: what type a column's values have, and turning them into vectors and back.
 * Read {@link quern.formats.text.value.Cells} first.
 */
@NullMarked
package quern.formats.text.value;

import org.jspecify.annotations.NullMarked;
