package quern.formats.table;

import java.util.List;
import java.util.OptionalLong;
import quern.execution.expr.Literal;
import quern.execution.source.ColumnFacts;
import quern.execution.type.StructType;
import quern.formats.layout.ColumnNames;
import quern.rdd.fs.FileStatus;

/** What is proven of a table, from its members' metadata and its files' paths. */
final class MergedFacts {
  private MergedFacts() {}

  static OptionalLong rows(List<Member> members, List<FileRun> runs) {
    long rows = 0;
    for (FileRun run : runs) {
      OptionalLong own = rows(members, run);
      if (own.isEmpty()) {
        return own;
      }
      rows += own.getAsLong();
    }
    return OptionalLong.of(rows);
  }

  /** Only for a table whose {@link #rows} are known. */
  static ColumnFacts of(int column, StructType schema, List<Member> members, List<FileRun> runs) {
    ColumnFacts all = ColumnFacts.NO_VALUES;
    // A file that is listed twice is read twice, though its member has it once.
    for (FileRun run : runs) {
      Literal constant = run.constants().get(column);
      all =
          all.union(
              constant == null
                  ? ofStored(members.get(run.member()), run.files(), column, schema)
                  : ofConstant(constant, rows(members, run).orElseThrow()));
    }
    return all;
  }

  private static OptionalLong rows(List<Member> members, FileRun run) {
    return members.get(run.member()).source().exactRows(run.files());
  }

  private static ColumnFacts ofConstant(Literal constant, long rows) {
    Object value = constant.value();
    if (value == null || rows == 0) {
      return ColumnFacts.NO_VALUES;
    }
    ColumnFacts.Limit limit =
        constant.type().isFloating() ? null : new ColumnFacts.Limit(value, true);
    return new ColumnFacts(rows, limit, limit);
  }

  private static ColumnFacts ofStored(
      Member member, List<FileStatus> files, int column, StructType schema) {
    if (member.place(column) == ColumnNames.ABSENT) {
      return ColumnFacts.NO_VALUES;
    }
    return member.storesAsIs(column, schema)
        ? member.source().facts(files, member.place(column))
        : ColumnFacts.UNKNOWN;
  }
}
