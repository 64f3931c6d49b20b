package quern.rdd.store;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.rdd.Determinism;
import quern.rdd.ShuffleDependency;
import quern.rdd.ShuffleRange;
import quern.rdd.TaskFailures;

/**
 * The outputs of one shuffle's map tasks, which all belong to one computation of its rows.
 * Thread-safe, and readers take no lock.
 */
final class MapOutputs {
  private final Restarts restarts;

  /** By map partition. A lost one stays until it is replaced. */
  private final AtomicReferenceArray<@Nullable BlockSet<Object>> sets;

  private volatile long restartedAt;

  // Guarded by this.
  private final BitSet everComputed = new BitSet();
  private long oldestAsOf = Long.MAX_VALUE;
  private boolean differs;
  private boolean dropped;

  MapOutputs(ShuffleDependency<?, ?> shuffle, Restarts restarts) {
    this.restarts = restarts;
    this.sets = new AtomicReferenceArray<>(shuffle.numMaps());
    this.differs = isIndeterminate(shuffle) && !restarts.begin(shuffle);
  }

  /** As {@link ShuffleStore#missing}. */
  synchronized List<Integer> missing(ShuffleDependency<?, ?> shuffle) {
    if (differs
        || (isIndeterminate(shuffle) && all().stream().anyMatch(BlockSet::isLost))
        || restarts.since(oldestAsOf, shuffle.rdd())) {
      if (shuffle.isPinned()) {
        throw TaskFailures.unrepeatable();
      }
      restartedAt = restarts.record(shuffle);
      clear();
    }
    return IntStream.range(0, sets.length()).filter(map -> find(map) == null).boxed().toList();
  }

  /** As {@link ShuffleStore.Pending#commit}. */
  synchronized boolean commit(
      ShuffleDependency<?, ?> shuffle, int map, BlockSet<Object> output, long asOf) {
    BlockSet<Object> earlier = sets.get(map);
    boolean wanted = !dropped && restartedAt <= asOf && (earlier == null || earlier.isLost());
    differs |= wanted && earlier != null && !repeats(shuffle, earlier, output);
    if (!wanted || differs) {
      output.release();
      return false;
    }
    sets.set(map, output);
    oldestAsOf = Math.min(oldestAsOf, asOf);
    boolean first = !everComputed.get(map);
    everComputed.set(map);
    return first;
  }

  /**
   * Those of a range, or null if one is missing or they are newer than the reader's other input.
   */
  @Nullable List<BlockSet<Object>> within(ShuffleRange range, long asOf) {
    List<BlockSet<Object>> outputs = new ArrayList<>(range.toMap() - range.fromMap());
    for (int map = range.fromMap(); map < range.toMap(); map++) {
      BlockSet<Object> output = find(map);
      if (output == null) {
        return null;
      }
      outputs.add(output);
    }
    return restartedAt > asOf ? null : outputs;
  }

  /** The lost ones too. */
  List<BlockSet<Object>> all() {
    List<BlockSet<Object>> outputs = new ArrayList<>();
    for (int map = 0; map < sets.length(); map++) {
      BlockSet<Object> output = sets.get(map);
      if (output != null) {
        outputs.add(output);
      }
    }
    return outputs;
  }

  @Nullable BlockSet<Object> find(int map) {
    BlockSet<Object> output = sets.get(map);
    return output == null || output.isLost() ? null : output;
  }

  synchronized void drop() {
    dropped = true;
    clear();
  }

  private void clear() {
    all().forEach(BlockSet::release);
    IntStream.range(0, sets.length()).forEach(map -> sets.set(map, null));
    oldestAsOf = Long.MAX_VALUE;
    differs = false;
  }

  /** A user's function may be random without saying so, and then the fingerprints tell. */
  private static boolean repeats(
      ShuffleDependency<?, ?> shuffle, BlockSet<?> lost, BlockSet<?> again) {
    return switch (shuffle.rdd().determinism()) {
      case DETERMINATE -> lost.fingerprint() == again.fingerprint();
      case UNORDERED -> true;
      case INDETERMINATE -> false;
    };
  }

  private static boolean isIndeterminate(ShuffleDependency<?, ?> shuffle) {
    return shuffle.rdd().determinism() == Determinism.INDETERMINATE;
  }
}
