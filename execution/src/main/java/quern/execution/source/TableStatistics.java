package quern.execution.source;

import java.io.Serializable;
import java.util.List;

/** What a table's metadata says of its rows and of each column. */
public record TableStatistics(long rows, List<ColumnStatistics> columns) implements Serializable {}
