package quern.execution.function.collection;

import java.util.Arrays;
import quern.execution.function.CallSite;
import quern.execution.function.VectorKernel;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/** A function of a list and a value, whose result follows from where the value is in the list. */
final class SearchKernel implements VectorKernel {
  /** What the function gives. */
  enum Answer {
    PRESENCE,
    POSITION,
    MAP_VALUE
  }

  private final CallSite site;
  private final Answer answer;
  private final ListSearch search;

  SearchKernel(CallSite site, Answer answer) {
    this.site = site;
    this.answer = answer;
    this.search = new ListSearch(site.allocator());
  }

  @Override
  public Vector apply(Vector[] arguments, int rows) {
    Vector lists = arguments[0];
    int[] found = search.find(lists, arguments[1], rows);
    if (answer == Answer.MAP_VALUE) {
      Vector entries = lists.child(0);
      Arrays.setAll(found, row -> found[row] < 0 ? -1 : entries.position(found[row]));
      return Gather.rowsOrNull(entries.child(1), found, rows, site.allocator());
    }
    VectorBuilder out = new VectorBuilder(site.type(), rows, site.allocator());
    for (int row = 0; row < rows; row++) {
      if (lists.isNull(row)
          || arguments[1].isNull(row)
          || (answer == Answer.PRESENCE && found[row] == ListSearch.UNKNOWN)) {
        out.appendNull();
      } else if (answer == Answer.PRESENCE) {
        out.appendBoolean(found[row] >= 0);
      } else {
        out.appendLong(found[row] < 0 ? 0 : found[row] - lists.start(row) + 1);
      }
    }
    return out.build();
  }

  @Override
  public void close() {
    search.close();
  }
}
