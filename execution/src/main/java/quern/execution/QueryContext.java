package quern.execution;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import quern.execution.memory.Allocator;
import quern.execution.memory.Arena;
import quern.execution.metrics.QueryMetrics;
import quern.execution.metrics.TaskMeters;
import quern.rdd.TaskContext;

/**
 * What the RDDs of one query share: its settings, its memory and its metrics. Only the settings are
 * serialized; a process that receives a task gives it memory with {@link #in}.
 */
public final class QueryContext implements Serializable, AutoCloseable {
  private static final long serialVersionUID = 1L;

  private final QuerySettings settings;
  private final transient Arena arena;
  private final transient Map<TaskContext, TaskMeters> tasks = new ConcurrentHashMap<>();
  private final transient QueryMetrics metrics = new QueryMetrics();
  private final transient Deque<Runnable> cleanUps = new ArrayDeque<>();

  public QueryContext(QuerySettings settings, Arena arena) {
    this.settings = settings;
    this.arena = arena;
  }

  /** The same query with another process's memory. */
  public QueryContext in(Arena memory) {
    return new QueryContext(settings, memory);
  }

  public QuerySettings settings() {
    return settings;
  }

  /** What the tasks in this process have done so far. */
  public QueryMetrics metrics() {
    return metrics;
  }

  /** The context of the operator that the task is running. */
  public ExecContext open(TaskContext task) {
    return new ExecContext(settings, meters(task).allocator(), task);
  }

  /** An allocator for what outlives the task that makes it. */
  public Allocator newAllocator() {
    Allocator allocator = arena.newAllocator();
    allocator.retire();
    return allocator;
  }

  /** The meters of a task's operators. */
  public TaskMeters meters(TaskContext task) {
    return tasks.computeIfAbsent(task, this::newMeters);
  }

  /** Runs {@code action} when the query closes; the latest added runs first. */
  public synchronized void onClose(Runnable action) {
    cleanUps.push(action);
  }

  /** Releases the query's shuffles and tables, but leaves its arena to whoever made it. */
  @Override
  public synchronized void close() {
    while (!cleanUps.isEmpty()) {
      cleanUps.pop().run();
    }
  }

  private TaskMeters newMeters(TaskContext task) {
    Allocator allocator = arena.newAllocator();
    TaskMeters meters = new TaskMeters(allocator, metrics);
    task.onCompletion(
        () -> {
          tasks.remove(task);
          meters.close();
          allocator.retire();
        });
    task.onRetry(
        () -> {
          meters.retract();
          allocator.freeAll();
        });
    return meters;
  }
}
