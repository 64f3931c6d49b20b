package quern.rdd.shuffle;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.CloseableIterator;
import quern.rdd.Pair;
import quern.rdd.Partitioner;
import quern.rdd.ShuffleDependency;
import quern.rdd.ShuffleReader;
import quern.rdd.ShuffleStatistics;
import quern.rdd.TaskContext;
import quern.rdd.memory.MemoryBudget;

/** The map outputs of all shuffles of one context. Thread-safe. */
public final class ShuffleStore implements ShuffleReader {
  private final MemoryBudget memory;

  /** By shuffle, then by map partition. Guarded by this, so that no output is freed mid-retain. */
  private final Map<Integer, TreeMap<Integer, MapOutput<?, ?>>> outputs = new HashMap<>();

  public ShuffleStore(MemoryBudget memory) {
    this.memory = memory;
  }

  /**
   * Computes the map output for the task's partition, for the caller to commit. The two steps are
   * apart so that an attempt that fails while it closes publishes nothing.
   */
  public <K, V> Pending write(
      ShuffleDependency<K, V> shuffle, CloseableIterator<Pair<K, V>> input, TaskContext task) {
    MapOutput<K, V> output = newOutput(shuffle);
    try (CloseableIterator<Pair<K, V>> records = shuffle.prepareMapOutput(input)) {
      while (records.hasNext()) {
        task.checkCancelled();
        Pair<K, V> record = records.next();
        output.add(reducerOf(shuffle, record), record);
      }
      output.finish();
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
    private final MapOutput<?, ?> output;

    private Pending(int shuffleId, int mapPartition, MapOutput<?, ?> output) {
      this.shuffleId = shuffleId;
      this.mapPartition = mapPartition;
      this.output = output;
    }

    /** Publishes the output, unless a concurrent job was first. */
    public void commit() {
      synchronized (ShuffleStore.this) {
        Map<Integer, MapOutput<?, ?>> maps =
            outputs.computeIfAbsent(shuffleId, id -> new TreeMap<>());
        if (maps.putIfAbsent(mapPartition, output) != null) {
          abort();
        }
      }
    }

    public void abort() {
      output.release();
    }
  }

  /** The map partitions whose output is not here. */
  public synchronized List<Integer> missing(ShuffleDependency<?, ?> shuffle) {
    Map<Integer, MapOutput<?, ?>> present = present(shuffle);
    return IntStream.range(0, shuffle.rdd().getNumPartitions())
        .filter(partition -> !present.containsKey(partition))
        .boxed()
        .toList();
  }

  /** The sizes of a shuffle that has all its outputs. */
  public synchronized ShuffleStatistics statistics(ShuffleDependency<?, ?> shuffle) {
    long[] bytes = new long[shuffle.partitioner().numPartitions()];
    long[] rows = new long[bytes.length];
    for (MapOutput<?, ?> output : complete(shuffle)) {
      for (int reducer = 0; reducer < bytes.length; reducer++) {
        bytes[reducer] += output.bytes[reducer];
        rows[reducer] += output.rows[reducer];
      }
    }
    return new ShuffleStatistics(bytes, rows);
  }

  @Override
  public synchronized <K, V> CloseableIterator<Pair<K, V>> read(
      ShuffleDependency<K, V> shuffle, int from, int to, TaskContext task) {
    List<MapOutput<K, V>> maps = complete(shuffle);
    BlockReader<K, V> reader = new BlockReader<>(task);
    for (int reducer = from; reducer < to; reducer++) {
      for (MapOutput<K, V> output : maps) {
        reader.add(output, reducer);
      }
    }
    // A map function may drop its input without closing it, and the references must still go back.
    task.onCompletion(reader::close);
    return reader;
  }

  public synchronized void drop(ShuffleDependency<?, ?> shuffle) {
    present(shuffle).values().forEach(MapOutput::release);
    outputs.remove(shuffle.id());
  }

  /** Frees the output of one map task, as if it were lost. */
  public synchronized void drop(ShuffleDependency<?, ?> shuffle, int mapPartition) {
    MapOutput<?, ?> output = present(shuffle).remove(mapPartition);
    if (output != null) {
      output.release();
    }
  }

  public synchronized void dropAll() {
    outputs.values().forEach(maps -> maps.values().forEach(MapOutput::release));
    outputs.clear();
  }

  private Map<Integer, MapOutput<?, ?>> present(ShuffleDependency<?, ?> shuffle) {
    return outputs.getOrDefault(shuffle.id(), new TreeMap<>());
  }

  @SuppressWarnings("unchecked") // A shuffle's id leads only to its own outputs.
  private <K, V> List<MapOutput<K, V>> complete(ShuffleDependency<K, V> shuffle) {
    Collection<MapOutput<?, ?>> present = present(shuffle).values();
    if (present.size() < shuffle.rdd().getNumPartitions()) {
      throw new MissingMapOutputException(shuffle);
    }
    List<MapOutput<K, V>> typed = new ArrayList<>();
    present.forEach(output -> typed.add((MapOutput<K, V>) output));
    return typed;
  }

  private <K, V> MapOutput<K, V> newOutput(ShuffleDependency<K, V> shuffle) {
    int reducers = shuffle.partitioner().numPartitions();
    return shuffle
        .serializer()
        .<MapOutput<K, V>>map(serializer -> new SharedMapOutput<>(reducers, serializer))
        .orElseGet(() -> new KryoMapOutput<>(reducers, memory.reserve("shuffle " + shuffle.id())));
  }

  private static <K, V> int reducerOf(ShuffleDependency<K, V> shuffle, Pair<K, V> record) {
    Partitioner partitioner = shuffle.partitioner();
    int reducer = partitioner.getPartition(record.key());
    if (reducer < 0 || reducer >= partitioner.numPartitions()) {
      shuffle.serializer().ifPresent(serializer -> serializer.release(record.value()));
      throw new QuernException(
          ErrorCode.INVALID_ARGUMENT,
          "A partitioner of "
              + partitioner.numPartitions()
              + " partitions sent the key "
              + record.key()
              + " to partition "
              + reducer);
    }
    return reducer;
  }
}
