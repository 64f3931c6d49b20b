package quern.spark;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.SparkContext;
import org.apache.spark.shuffle.ShuffleHandle;
import org.jspecify.annotations.Nullable;
import quern.rdd.Lineage;
import quern.rdd.Rdd;
import quern.rdd.ShuffleDependency;
import quern.rdd.StorageLevel;

/**
 * Translates one session's RDD graph into Spark's. A shuffle that has been dropped stays while a
 * job, a cache or a later shuffle may need it to recover from the loss of an executor. Thread-safe.
 */
final class Graph {
  private final Application application;

  /** By the ids that Quern gave them. */
  private final Map<Integer, Stage> shuffles = new HashMap<>();

  private final Map<Integer, Cached> caches = new HashMap<>();

  /** The shuffles that have not been dropped, each of which counts as a user of its stage. */
  private final Set<Integer> wanted = new HashSet<>();

  private final Map<Stage, Use> uses = new HashMap<>();

  private record Cached(CacheRdd rdd, List<Stage> parents) {}

  private static final class Use {
    final @Nullable Integer shuffleId;
    int users;

    Use(@Nullable Integer shuffleId) {
      this.shuffleId = shuffleId;
    }
  }

  Graph(Application application) {
    this.application = application;
  }

  /** The stage that gives a job's result, which the caller releases. */
  synchronized Stage resultStage(Program<?> program) {
    translate(inputsOf(program.last()));
    return hold(newStage(program, null));
  }

  /** The stage that writes a shuffle, which the caller releases. */
  synchronized Stage mapStage(ShuffleDependency<?, ?> shuffle) {
    translate(List.of(shuffle));
    return hold(stageOf(shuffle));
  }

  synchronized void release(Stage stage) {
    Deque<Stage> pending = new ArrayDeque<>(List.of(stage));
    while (!pending.isEmpty()) {
      Stage next = pending.pop();
      Use use = requireNonNull(uses.get(next));
      if (--use.users == 0) {
        uses.remove(next);
        shuffles.remove(use.shuffleId);
        free(next);
        pending.addAll(next.parents);
      }
    }
  }

  synchronized void dropShuffle(int id) {
    if (wanted.remove(id)) {
      release(requireNonNull(shuffles.get(id)));
    }
  }

  synchronized Optional<CacheRdd> cacheOf(int id) {
    return Optional.ofNullable(caches.get(id)).map(Cached::rdd);
  }

  synchronized void dropCache(int id) {
    Cached cached = caches.remove(id);
    if (cached != null) {
      if (!application.spark().isStopped()) {
        cached.rdd().unpersist(false);
      }
      cached.parents().forEach(this::release);
    }
  }

  synchronized void dropAll() {
    List.copyOf(caches.keySet()).forEach(this::dropCache);
    List.copyOf(wanted).forEach(this::dropShuffle);
  }

  /** Gives each of {@code targets} a stage, ancestors first, without recursion. */
  private void translate(List<ShuffleDependency<?, ?>> targets) {
    Deque<ShuffleDependency<?, ?>> pending = new ArrayDeque<>(targets);
    while (!pending.isEmpty()) {
      ShuffleDependency<?, ?> shuffle = pending.element();
      if (shuffles.containsKey(shuffle.id())) {
        pending.pop();
        continue;
      }
      List<ShuffleDependency<?, ?>> missing = inputsOf(shuffle.rdd());
      missing.removeIf(parent -> shuffles.containsKey(parent.id()));
      if (missing.isEmpty()) {
        shuffles.put(shuffle.id(), hold(newStage(Program.writing(shuffle), shuffle)));
        wanted.add(shuffle.id());
      }
      missing.forEach(pending::push);
    }
  }

  private Stage newStage(Program<?> program, @Nullable ShuffleDependency<?, ?> output) {
    Map<Integer, CacheRdd> persisted = new HashMap<>();
    for (Rdd<?> rdd : program.lineage()) {
      if (rdd.getStorageLevel() != StorageLevel.NONE) {
        persisted.put(
            rdd.id(), caches.computeIfAbsent(rdd.id(), id -> newCache(rdd, persisted)).rdd());
      }
    }
    Map<Integer, ShuffleHandle> handles = new HashMap<>();
    inputsOf(program.last())
        .forEach(input -> handles.put(input.id(), dependencyOf(input).shuffleHandle()));
    StageRdd rdd =
        new StageRdd(
            application,
            Outline.of(program.last(), persisted, this::dependencyOf),
            new StageRdd.Inputs(handles, persisted),
            program);
    Stage stage = new Stage(rdd, holdInputs(program.last()), program.last(), output);
    uses.put(stage, new Use(output == null ? null : output.id()));
    return stage;
  }

  private Cached newCache(Rdd<?> rdd, Map<Integer, CacheRdd> ancestors) {
    Outline outline = Outline.of(rdd, ancestors, this::dependencyOf);
    return new Cached(
        new CacheRdd(application.spark(), outline, rdd.getStorageLevel()), holdInputs(rdd));
  }

  private List<Stage> holdInputs(Rdd<?> last) {
    return inputsOf(last).stream().map(input -> hold(stageOf(input))).toList();
  }

  private Stage hold(Stage stage) {
    requireNonNull(uses.get(stage)).users++;
    return stage;
  }

  private void free(Stage stage) {
    SparkContext spark = application.spark();
    if (spark.isStopped()) {
      return;
    }
    stage.rdd.free();
    // Spark would otherwise keep the files until a garbage collection finds the shuffle.
    if (stage.shuffle != null && spark.cleaner().isDefined()) {
      spark.cleaner().get().doCleanupShuffle(stage.shuffle.shuffleId(), false);
    }
  }

  private Stage stageOf(ShuffleDependency<?, ?> shuffle) {
    return requireNonNull(shuffles.get(shuffle.id()));
  }

  private org.apache.spark.ShuffleDependency<?, ?, ?> dependencyOf(
      ShuffleDependency<?, ?> shuffle) {
    return requireNonNull(stageOf(shuffle).shuffle);
  }

  private static List<ShuffleDependency<?, ?>> inputsOf(Rdd<?> last) {
    return Lineage.parentShuffles(last, rdd -> false);
  }
}
