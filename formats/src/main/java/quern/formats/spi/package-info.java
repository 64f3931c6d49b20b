/** What a file format supplies. Read {@link quern.formats.spi.FileFormat} first. */
@NullMarked
package quern.formats.spi;

import org.jspecify.annotations.NullMarked;
