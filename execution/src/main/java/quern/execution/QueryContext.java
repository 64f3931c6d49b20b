package quern.execution;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import quern.execution.memory.Allocator;
import quern.execution.memory.Arena;
import quern.rdd.TaskContext;

/**
 * What the RDDs of one query share: its settings and its memory. Only the settings are serialized;
 * a process that receives a task gives it memory with {@link #in}.
 */
public final class QueryContext implements Serializable, AutoCloseable {
  private static final long serialVersionUID = 1L;

  private final QuerySettings settings;
  private final transient Arena arena;
  private final transient Map<TaskContext, ExecContext> tasks = new ConcurrentHashMap<>();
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

  /** The context of a task, the same for all of its operators. */
  public ExecContext open(TaskContext task) {
    return tasks.computeIfAbsent(task, this::newContext);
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

  private ExecContext newContext(TaskContext task) {
    Allocator allocator = arena.newAllocator();
    task.onCompletion(
        () -> {
          tasks.remove(task);
          allocator.retire();
        });
    return new ExecContext(settings, allocator, task);
  }
}
