package quern.rdd.external;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import quern.rdd.CloseableIterator;
import quern.rdd.Keys;
import quern.rdd.Pair;
import quern.rdd.TaskContext;
import quern.rdd.function.Function;
import quern.rdd.function.Function2;
import quern.rdd.function.UserCode;

/**
 * Combines the values of each key in a hash table, which it spills, sorted by hash, when its memory
 * is full. The result has the same order whether or not it spilled, so that a recomputed partition
 * repeats the lost one exactly.
 */
public final class ExternalAggregation<K, C> {
  private final Function2<C, C, C> mergeCombiners;
  private final TaskContext task;
  private final WorkingMemory memory;
  private final SortedRuns<Pair<K, C>> runs;
  private CombinerTable<K, C> table = new CombinerTable<>();
  private long updates;
  private long nextEstimate = 1;

  public ExternalAggregation(Function2<C, C, C> mergeCombiners, TaskContext task) {
    this.mergeCombiners = mergeCombiners;
    this.task = task;
    this.memory = new WorkingMemory(task, "an aggregation of objects");
    this.runs = new SortedRuns<>(Comparator.comparingInt(pair -> Keys.hash(pair.key())), task);
    task.onCompletion(memory::close);
  }

  /** Reads and closes {@code records}. */
  public <V> void addAll(
      CloseableIterator<Pair<K, V>> records, Function<V, C> create, Function2<C, V, C> merge) {
    try (records) {
      records.forEachRemaining(
          record -> {
            try {
              table.update(record.key(), record.value(), create, merge);
            } catch (Exception e) {
              throw UserCode.unchecked(e);
            }
            if (++updates == nextEstimate) {
              spillIfFull();
            }
          });
    }
  }

  /** Each key with its combiner. Call it once, at the end. */
  public CloseableIterator<Pair<K, C>> finish() {
    CloseableIterator<Pair<K, C>> entries =
        runs.isEmpty() ? table.drain() : combineNeighbours(runs.merge(table.drain()));
    return entries.checked(task).onClose(runs::close).onClose(memory::close);
  }

  private void spillIfFull() {
    long bytes = table.estimateBytes();
    long gap = Math.min(memory.gapAfter(updates, bytes), CombinerTable.MOST_KEYS / 2);
    if (table.isHalfFull() || !memory.tryHold(bytes)) {
      runs.add(table.drain());
      table = new CombinerTable<>();
      memory.close();
      updates = 0;
    }
    nextEstimate = updates + gap;
  }

  /** The entries of one key lie among those with its hash. */
  private CloseableIterator<Pair<K, C>> combineNeighbours(CloseableIterator<Pair<K, C>> merged) {
    Map<K, C> sameHash = new LinkedHashMap<>();
    int[] hash = {0};
    return merged
        .flatMap(
            entry -> {
              int next = Keys.hash(entry.key());
              CloseableIterator<Pair<K, C>> done =
                  next == hash[0] ? CloseableIterator.empty() : drain(sameHash);
              hash[0] = next;
              sameHash.put(entry.key(), combine(sameHash, entry));
              return done;
            })
        .followedBy(() -> drain(sameHash));
  }

  private C combine(Map<K, C> earlier, Pair<K, C> entry) {
    return earlier.containsKey(entry.key())
        ? UserCode.call(mergeCombiners, earlier.get(entry.key()), entry.value())
        : entry.value();
  }

  private CloseableIterator<Pair<K, C>> drain(Map<K, C> combiners) {
    List<Pair<K, C>> entries = new ArrayList<>(combiners.size());
    combiners.forEach((key, combiner) -> entries.add(new Pair<>(key, combiner)));
    combiners.clear();
    return CloseableIterator.<Pair<K, C>>of(entries);
  }
}
