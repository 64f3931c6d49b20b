package quern.rdd.store;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.rdd.CloseableIterator;
import quern.rdd.Pair;
import quern.rdd.ShuffleDependency;
import quern.rdd.ShuffleRange;
import quern.rdd.ShuffleStatistics;
import quern.rdd.TaskContext;

/** The map outputs of all shuffles of one context. Thread-safe. */
public final class ShuffleStore {
  private final BlockStore store;

  /** By shuffle, then by map partition. A lost one stays until it is replaced. Guarded by this. */
  private final Map<Integer, Map<Integer, BlockSet<Object>>> shuffles = new HashMap<>();

  public ShuffleStore(BlockStore store) {
    this.store = store;
  }

  /**
   * Computes the map output for the task's partition, for the caller to commit. The two steps are
   * apart so that an attempt that fails while it closes publishes nothing.
   */
  public <K, V> Pending write(
      ShuffleDependency<K, V> shuffle, CloseableIterator<Pair<K, V>> records, TaskContext task) {
    BlockSet<Object> output =
        new BlockSet<>(store, name(shuffle), shuffle.blockSerializer(), false, task.metrics());
    try (CloseableIterator<Pair<Integer, Object>> blocks = shuffle.write(records, task)) {
      blocks.forEachRemaining(block -> output.add(block.key(), block.value()));
    } catch (RuntimeException | Error e) {
      output.release();
      throw e;
    }
    return new Pending(shuffle.id(), task.partitionIndex(), output);
  }

  /** A map output that readers cannot see yet. Either commit it or abort it. */
  public final class Pending {
    private final int shuffleId;
    private final int mapPartition;
    private final BlockSet<Object> output;

    private Pending(int shuffleId, int mapPartition, BlockSet<Object> output) {
      this.shuffleId = shuffleId;
      this.mapPartition = mapPartition;
      this.output = output;
    }

    /**
     * Publishes the output, unless a concurrent job was first. Says whether this partition had
     * never been computed before.
     */
    public boolean commit() {
      synchronized (ShuffleStore.this) {
        Map<Integer, BlockSet<Object>> sets =
            shuffles.computeIfAbsent(shuffleId, id -> new HashMap<>());
        BlockSet<Object> earlier = sets.get(mapPartition);
        if (earlier == null || earlier.isLost()) {
          sets.put(mapPartition, output);
          return earlier == null;
        }
      }
      abort();
      return false;
    }

    public void abort() {
      output.release();
    }
  }

  /** The map partitions whose output is not here. */
  public synchronized List<Integer> missing(ShuffleDependency<?, ?> shuffle) {
    return IntStream.range(0, shuffle.rdd().getNumPartitions())
        .filter(partition -> find(shuffle.id(), partition) == null)
        .boxed()
        .toList();
  }

  /** The sizes of a shuffle whose outputs have all been committed. */
  public ShuffleStatistics statistics(ShuffleDependency<?, ?> shuffle) {
    long[] bytes = new long[shuffle.partitioner().numPartitions()];
    long[] rows = new long[bytes.length];
    outputsOf(shuffle.id()).forEach(output -> output.addSizesTo(bytes, rows));
    return new ShuffleStatistics(bytes, rows);
  }

  /**
   * As {@link quern.rdd.ShuffleReader#read}.
   *
   * @param verifyFirst finds a damaged file before the first block, for a task that cannot be
   *     retried once it has delivered a result
   */
  public CloseableIterator<Object> read(
      ShuffleDependency<?, ?> shuffle, ShuffleRange range, TaskContext task, boolean verifyFirst) {
    List<BlockSet<Object>> maps = complete(shuffle, range);
    List<Integer> reducers =
        IntStream.range(range.fromReducer(), range.toReducer()).boxed().toList();
    if (verifyFirst) {
      for (BlockSet<Object> output : maps) {
        task.checkCancelled();
        reducers.forEach(output::verify);
      }
    }
    return CloseableIterator.<Integer>of(reducers)
        .flatMap(
            reducer ->
                CloseableIterator.<BlockSet<Object>>of(maps)
                    .flatMap(output -> output.read(reducer, task)));
  }

  public void drop(int shuffleId) {
    List<BlockSet<Object>> dropped;
    synchronized (this) {
      dropped = outputsOf(shuffleId);
      shuffles.remove(shuffleId);
    }
    dropped.forEach(BlockSet::release);
  }

  /** Frees the output of one map task, as if it were lost. */
  public void lose(int shuffleId, int mapPartition) {
    BlockSet<Object> output = find(shuffleId, mapPartition);
    if (output != null) {
      output.release();
    }
  }

  public synchronized void dropAll() {
    List.copyOf(shuffles.keySet()).forEach(this::drop);
  }

  private synchronized List<BlockSet<Object>> outputsOf(int shuffleId) {
    return List.copyOf(shuffles.getOrDefault(shuffleId, Map.of()).values());
  }

  private synchronized @Nullable BlockSet<Object> find(int shuffleId, int mapPartition) {
    BlockSet<Object> output = shuffles.getOrDefault(shuffleId, Map.of()).get(mapPartition);
    return output == null || output.isLost() ? null : output;
  }

  private synchronized List<BlockSet<Object>> complete(
      ShuffleDependency<?, ?> shuffle, ShuffleRange range) {
    List<BlockSet<Object>> outputs = new ArrayList<>();
    for (int map = range.fromMap(); map < range.toMap(); map++) {
      BlockSet<Object> output = find(shuffle.id(), map);
      if (output == null) {
        throw new LostBlockException(name(shuffle), null);
      }
      outputs.add(output);
    }
    return outputs;
  }

  private static String name(ShuffleDependency<?, ?> shuffle) {
    return "the output of shuffle " + shuffle.id();
  }
}
