package quern.formats.text;

import java.util.List;

/**
 * What is known of one version of a file: the counterpart of a Parquet footer. It holds no values.
 *
 * @param pieces cut between records, in order
 */
public record Survey(
    FileLayout layout, Findings findings, List<Piece> pieces, List<String> warnings) {}
