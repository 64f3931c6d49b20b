package quern.formats.table;

import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;
import quern.execution.expr.Literal;
import quern.execution.source.ColumnFacts;
import quern.execution.type.StructType;
import quern.formats.layout.ColumnNames;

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
    Stream<ColumnFacts> parts =
        runs.isEmpty() || runs.get(0).constants().containsKey(column)
            ? runs.stream()
                .map(
                    run ->
                        ofConstant(
                            Objects.requireNonNull(run.constants().get(column)),
                            rows(members, run).orElseThrow()))
            : members.stream().map(member -> ofStored(member, column, schema));
    return parts.reduce(ColumnFacts.NO_VALUES, ColumnFacts::union);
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

  private static ColumnFacts ofStored(Member member, int column, StructType schema) {
    if (member.place(column) == ColumnNames.ABSENT) {
      return ColumnFacts.NO_VALUES;
    }
    return member.storesAsIs(column, schema)
        ? member.source().facts(member.place(column))
        : ColumnFacts.UNKNOWN;
  }
}
