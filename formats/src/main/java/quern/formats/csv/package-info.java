/** CSV and TSV files. Read {@link quern.formats.csv.CsvFormat} first. */
@NullMarked
package quern.formats.csv;

import org.jspecify.annotations.NullMarked;
