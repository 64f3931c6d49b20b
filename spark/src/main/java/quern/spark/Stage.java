package quern.spark;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.jspecify.annotations.Nullable;
import quern.rdd.Rdd;
import quern.rdd.ShuffleDependency;
import quern.rdd.ShuffleStatistics;
import scala.Option;
import scala.Product2;

/**
 * The driver's record of a stage. It refers to Quern's graph only weakly, since a shuffle is
 * dropped once that is unreachable. Thread-safe.
 */
final class Stage {
  final StageRdd rdd;
  final List<Stage> parents;

  /** Null for the stage that gives a job's result. */
  final org.apache.spark.@Nullable ShuffleDependency<Integer, Block, Block> shuffle;

  private final WeakReference<Rdd<?>> last;
  private final WeakReference<ShuffleDependency<?, ?>> output;
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final BitSet reported = new BitSet();
  private final Sizes written = new Sizes();

  Stage(StageRdd rdd, List<Stage> parents, Rdd<?> last, @Nullable ShuffleDependency<?, ?> output) {
    this.rdd = rdd;
    this.parents = parents;
    this.last = new WeakReference<>(last);
    this.output = new WeakReference<>(output);
    this.shuffle = output == null ? null : shuffleOf(rdd, output.partitioner().numPartitions());
  }

  @Nullable Rdd<?> last() {
    return last.get();
  }

  @Nullable ShuffleDependency<?, ?> output() {
    return output.get();
  }

  /** Counts the reports that have come in: each partition's first, however often it ran. */
  synchronized void takeReports() {
    List<byte[]> arrived;
    synchronized (rdd.reports) {
      arrived = rdd.reports.value();
      rdd.reports.reset();
    }
    Rdd<?> origin = last.get();
    for (byte[] bytes : arrived) {
      Report report = (Report) Wire.readCode(bytes, loader, object -> object);
      if (origin != null && !reported.get(report.partition())) {
        reported.set(report.partition());
        written.addAll(report.written());
        origin.context().commit(report.updates());
      }
    }
  }

  synchronized ShuffleStatistics statistics() {
    return written.statistics(requireNonNull(shuffle).partitioner().numPartitions());
  }

  @SuppressWarnings("unchecked") // A program that writes a shuffle gives such pairs.
  private static org.apache.spark.ShuffleDependency<Integer, Block, Block> shuffleOf(
      StageRdd rdd, int reducers) {
    return new org.apache.spark.ShuffleDependency<>(
        (RDD<Product2<Integer, Block>>) (RDD<?>) rdd,
        // Each key is its reduce partition, and an Integer is its own hash.
        new HashPartitioner(reducers),
        rdd.context().env().closureSerializer(),
        Option.empty(),
        Option.empty(),
        false,
        new ShuffleWriteProcessor(),
        Scala.tag(Integer.class),
        Scala.tag(Block.class),
        Scala.tag(Block.class));
  }
}
