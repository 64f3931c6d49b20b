package quern.execution.plan;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import quern.execution.sort.SortKey;

/**
 * What a step needs of the partitioning of its input. One partition meets every need but a user's.
 */
public sealed interface Distribution extends Serializable {
  Distribution ANY = new Any();
  Distribution SINGLE = new Clustered(List.of());

  boolean isMetBy(Partitioning partitioning);

  /** A partitioning that meets this need, with up to {@code count} partitions. */
  Partitioning partitioning(int count);

  /** Rows may be anywhere. */
  record Any() implements Distribution {
    @Override
    public boolean isMetBy(Partitioning partitioning) {
      return true;
    }

    @Override
    public Partitioning partitioning(int count) {
      return Partitioning.UNKNOWN;
    }
  }

  /** Rows that are equal in these columns are together; without columns, all are. */
  record Clustered(List<Integer> columns) implements Distribution {
    @Override
    public boolean isMetBy(Partitioning partitioning) {
      return partitioning.isSingle()
          || (partitioning.isRanged()
              && partitioning.ranges().stream().allMatch(key -> columns.contains(key.column())))
          || (partitioning.isHashed()
              && partitioning.keys().stream().noneMatch(key -> Collections.disjoint(key, columns)));
    }

    @Override
    public Partitioning partitioning(int count) {
      return columns.isEmpty() ? Partitioning.SINGLE : Partitioning.hashed(columns, count);
    }
  }

  /** Each partition's rows come before those of the next, in this order. */
  record Ordered(List<SortKey> keys) implements Distribution {
    @Override
    public boolean isMetBy(Partitioning partitioning) {
      List<SortKey> ranges = partitioning.ranges();
      // Rows that are equal in the keys of the ranges are together.
      return partitioning.isSingle()
          || (partitioning.isRanged()
              && ranges.equals(keys.subList(0, Math.min(keys.size(), ranges.size()))));
    }

    @Override
    public Partitioning partitioning(int count) {
      return count == 1 ? Partitioning.SINGLE : Partitioning.ranged(keys, count);
    }
  }

  /** Rows are where a user has asked for them. Without keys, they are dealt out evenly. */
  record Exactly(Partitioning wanted) implements Distribution {
    @Override
    public boolean isMetBy(Partitioning partitioning) {
      return partitioning.count() == wanted.count()
          && (wanted.isSingle()
              || (partitioning.ranges().equals(wanted.ranges())
                  && partitioning.keys().size() == wanted.keys().size()
                  && IntStream.range(0, wanted.keys().size())
                      .allMatch(
                          i -> partitioning.keys().get(i).containsAll(wanted.keys().get(i)))));
    }

    @Override
    public Partitioning partitioning(int count) {
      return wanted.isSingle() ? Partitioning.SINGLE : wanted;
    }
  }
}
