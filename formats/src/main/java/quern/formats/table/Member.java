package quern.formats.table;

import java.io.Serializable;
import java.util.List;
import quern.execution.type.StructType;
import quern.formats.layout.ColumnNames;
import quern.formats.spi.FileSource;

/**
 * Files of a table that store the same columns.
 *
 * @param places for each of the table's columns, its place in the source, or {@link
 *     ColumnNames#ABSENT} if it is NULL here or comes from a path
 */
record Member(FileSource source, List<Integer> places) implements Serializable {
  int place(int column) {
    return column < places.size() ? places.get(column) : ColumnNames.ABSENT;
  }

  /** Whether the source gives a column just as the table does. */
  boolean storesAsIs(int column, StructType table) {
    return place(column) != ColumnNames.ABSENT
        && source.schema().field(place(column)).type().equals(table.field(column).type());
  }
}
