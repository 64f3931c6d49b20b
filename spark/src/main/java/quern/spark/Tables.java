package quern.spark;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import quern.execution.join.SharedTable;
import quern.rdd.TaskContext;
import quern.rdd.memory.Reclaimer;

/**
 * The broadcast join tables on one executor. One that no task is using is freed when its query ends
 * or its memory is wanted; a later task would build it again. Thread-safe.
 */
final class Tables implements Reclaimer {
  private final Map<SharedTable, Use> uses = new LinkedHashMap<>();

  private static final class Use {
    int tasks;
    boolean dismissed;
  }

  /** Keeps {@code table} until {@code task} has ended. */
  synchronized void hold(SharedTable table, TaskContext task) {
    Use use = uses.computeIfAbsent(table, unused -> new Use());
    use.tasks++;
    task.onCompletion(() -> release(table, use));
  }

  /** Frees {@code table} as soon as no task holds it. */
  synchronized void dismiss(SharedTable table) {
    Use use = uses.get(table);
    if (use != null) {
      use.dismissed = true;
      if (use.tasks == 0) {
        uses.remove(table);
        table.close();
      }
    }
  }

  synchronized void dismissAll() {
    List.copyOf(uses.keySet()).forEach(this::dismiss);
  }

  @Override
  public synchronized long reclaimableBytes() {
    return idle().mapToLong(SharedTable::executorBytes).sum();
  }

  @Override
  public synchronized boolean reclaim(boolean heapOnly) {
    Optional<SharedTable> oldest = heapOnly ? Optional.empty() : idle().findFirst();
    oldest.ifPresent(this::dismiss);
    return oldest.isPresent();
  }

  private synchronized void release(SharedTable table, Use use) {
    if (--use.tasks == 0 && use.dismissed) {
      dismiss(table);
    }
  }

  private Stream<SharedTable> idle() {
    return uses.entrySet().stream().filter(use -> use.getValue().tasks == 0).map(Map.Entry::getKey);
  }
}
