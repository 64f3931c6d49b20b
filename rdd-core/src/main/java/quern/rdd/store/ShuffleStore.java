package quern.rdd.store;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import quern.rdd.CloseableIterator;
import quern.rdd.Pair;
import quern.rdd.ShuffleDependency;
import quern.rdd.ShuffleRange;
import quern.rdd.ShuffleStatistics;
import quern.rdd.TaskContext;

/**
 * The map outputs of all shuffles of one context. An {@code asOf} is the time, by {@link Restarts},
 * at which a task's job last checked its inputs. Thread-safe.
 */
public final class ShuffleStore {
  private final BlockStore store;
  private final Restarts restarts;
  private final Map<Integer, MapOutputs> shuffles = new ConcurrentHashMap<>();

  public ShuffleStore(BlockStore store, Restarts restarts) {
    this.store = store;
    this.restarts = restarts;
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
    return new Pending(shuffle, task.partitionIndex(), output);
  }

  /** A map output that readers cannot see yet. Either commit it or abort it. */
  public final class Pending {
    private final ShuffleDependency<?, ?> shuffle;
    private final int mapPartition;
    private final BlockSet<Object> output;

    private Pending(ShuffleDependency<?, ?> shuffle, int mapPartition, BlockSet<Object> output) {
      this.shuffle = shuffle;
      this.mapPartition = mapPartition;
      this.output = output;
    }

    /**
     * Publishes the output, unless a concurrent job was first or it does not go with the others.
     * Says whether this partition had never been computed before.
     */
    public boolean commit(long asOf) {
      return outputsOf(shuffle).commit(shuffle, mapPartition, output, asOf);
    }

    public void abort() {
      output.release();
    }
  }

  /**
   * The map partitions to compute. If the lost ones would not come out the same, or the others are
   * stale, this starts the shuffle over, and fails if it is pinned.
   */
  public List<Integer> missing(ShuffleDependency<?, ?> shuffle) {
    return outputsOf(shuffle).missing(shuffle);
  }

  /** The sizes of a shuffle whose outputs have all been committed. */
  public ShuffleStatistics statistics(ShuffleDependency<?, ?> shuffle) {
    long[] bytes = new long[shuffle.partitioner().numPartitions()];
    long[] rows = new long[bytes.length];
    outputsOf(shuffle).all().forEach(output -> output.addSizesTo(bytes, rows));
    return new ShuffleStatistics(bytes, rows);
  }

  /**
   * As {@link quern.rdd.ShuffleReader#read}.
   *
   * @param verifyFirst finds a damaged file before the first block, for a task that cannot be
   *     retried once it has delivered a result
   */
  public CloseableIterator<Object> read(
      ShuffleDependency<?, ?> shuffle,
      ShuffleRange range,
      TaskContext task,
      long asOf,
      boolean verifyFirst) {
    List<BlockSet<Object>> maps = outputsOf(shuffle).within(range, asOf);
    if (maps == null) {
      throw new LostBlockException(name(shuffle), null);
    }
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
    MapOutputs outputs = shuffles.remove(shuffleId);
    if (outputs != null) {
      outputs.drop();
    }
  }

  /** Frees the output of one map task, as if it were lost. */
  public void lose(int shuffleId, int mapPartition) {
    MapOutputs outputs = shuffles.get(shuffleId);
    BlockSet<Object> output = outputs == null ? null : outputs.find(mapPartition);
    if (output != null) {
      output.release();
    }
  }

  public void dropAll() {
    shuffles.keySet().forEach(this::drop);
  }

  private MapOutputs outputsOf(ShuffleDependency<?, ?> shuffle) {
    MapOutputs outputs = shuffles.get(shuffle.id());
    return outputs != null
        ? outputs
        : shuffles.computeIfAbsent(shuffle.id(), id -> new MapOutputs(shuffle, restarts));
  }

  private static String name(ShuffleDependency<?, ?> shuffle) {
    return "the output of shuffle " + shuffle.id();
  }
}
