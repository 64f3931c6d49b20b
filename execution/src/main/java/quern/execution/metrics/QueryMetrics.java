package quern.execution.metrics;

import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The metrics of one query's operators, each of which has a number. Thread-safe. */
public final class QueryMetrics {
  private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();
  private final Map<Integer, OperatorMetrics> ended = new HashMap<>();
  private final Set<Meter> running = new HashSet<>();

  /** The number of the operator that runs this node of a plan. The driver gives them out. */
  public synchronized int numberOf(Object node) {
    return numbers.computeIfAbsent(node, unused -> numbers.size());
  }

  /** Adds work that was done outside any task, or in another process. */
  public synchronized void add(int operator, OperatorMetrics work) {
    ended.merge(operator, work, OperatorMetrics::plus);
  }

  /** Takes out the work of the tasks that have ended, to be sent to the driver's {@link #add}. */
  public synchronized Map<Integer, OperatorMetrics> drain() {
    Map<Integer, OperatorMetrics> work = Map.copyOf(ended);
    ended.clear();
    return work;
  }

  /** The work so far of an operator, with that of its running tasks. */
  public synchronized OperatorMetrics of(int operator) {
    return running.stream()
        .filter(meter -> meter.operator == operator)
        .map(Meter::read)
        .reduce(ended.getOrDefault(operator, OperatorMetrics.NONE), OperatorMetrics::plus);
  }

  /** The work so far for a node of a plan, or null if its stage has not begun. */
  public synchronized @Nullable OperatorMetrics ofNode(Object node) {
    Integer operator = numbers.get(node);
    return operator == null ? null : of(operator);
  }

  synchronized void start(Meter meter) {
    running.add(meter);
  }

  synchronized void end(Meter meter) {
    running.remove(meter);
    add(meter.operator, meter.read());
  }
}
