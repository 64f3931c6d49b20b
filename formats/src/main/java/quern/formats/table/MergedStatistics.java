package quern.formats.table;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import quern.execution.source.ColumnStatistics;
import quern.execution.source.TableStatistics;
import quern.execution.type.StructType;

/**
 * The statistics of a table's columns from those of its members, each when it is first asked for.
 */
final class MergedStatistics extends AbstractList<ColumnStatistics> implements Serializable {
  private static final long serialVersionUID = 1L;

  private final StructType schema;
  private final List<Member> members;
  private final List<FileRun> runs;
  private final Map<Integer, ColumnStatistics> known = new ConcurrentHashMap<>();

  private MergedStatistics(StructType schema, List<Member> members, List<FileRun> runs) {
    this.schema = schema;
    this.members = members;
    this.runs = runs;
  }

  static TableStatistics of(StructType schema, List<Member> members, List<FileRun> runs) {
    return new TableStatistics(
        members.stream().mapToLong(MergedStatistics::rows).sum(),
        new MergedStatistics(schema, members, runs));
  }

  static Member largest(List<Member> members) {
    return Collections.max(members, Comparator.comparingLong(MergedStatistics::rows));
  }

  @Override
  public int size() {
    return schema.size();
  }

  @Override
  public ColumnStatistics get(int column) {
    return known.computeIfAbsent(column, this::describe);
  }

  private ColumnStatistics describe(int column) {
    ColumnStatistics unknown = ColumnStatistics.unknown(schema.field(column).type());
    if (runs.isEmpty()) {
      return unknown;
    }
    if (runs.get(0).constants().containsKey(column)) {
      return ofConstants(column, unknown);
    }
    Member largest = largest(members);
    if (!largest.storesAsIs(column, schema)) {
      return unknown;
    }
    ColumnStatistics most = of(largest, column);
    boolean noNulls =
        members.stream()
            .allMatch(
                member -> member.storesAsIs(column, schema) && of(member, column).nulls() == 0);
    return members.size() == 1
        ? most
        : new ColumnStatistics(
            null,
            null,
            noNulls ? 0 : ColumnStatistics.UNKNOWN,
            most.distinct(),
            most.averageBytes());
  }

  private ColumnStatistics ofConstants(int column, ColumnStatistics unknown) {
    TreeSet<Object> values = new TreeSet<>();
    long nulls = 0;
    for (FileRun run : runs) {
      Object value = requireNonNull(run.constants().get(column)).value();
      if (value == null) {
        nulls = ColumnStatistics.UNKNOWN;
      } else {
        values.add(value);
      }
    }
    return values.isEmpty()
        ? unknown
        : new ColumnStatistics(
            values.first(), values.last(), nulls, values.size(), unknown.averageBytes());
  }

  private static ColumnStatistics of(Member member, int column) {
    return member.source().statistics().columns().get(member.place(column));
  }

  private static long rows(Member member) {
    return member.source().statistics().rows();
  }
}
