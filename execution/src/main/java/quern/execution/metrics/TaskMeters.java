package quern.execution.metrics;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.rdd.CloseableIterator;

/** Knows which operator a task is in, and puts its time and memory down to that one. */
public final class TaskMeters implements AutoCloseable {
  private final Allocator allocator;
  private final QueryMetrics metrics;
  private final List<Meter> meters = new ArrayList<>();
  private @Nullable Meter current;
  private long since;

  public TaskMeters(Allocator allocator, QueryMetrics metrics) {
    this.allocator = allocator;
    this.metrics = metrics;
  }

  /** The allocator of the operator that is running. */
  public Allocator allocator() {
    return current == null ? allocator : current.allocator;
  }

  /** What {@code opener} gives, measured as the operator with this number. */
  public <T> CloseableIterator<T> measure(
      int operator, Supplier<CloseableIterator<T>> opener, ToIntFunction<T> rows) {
    Meter meter = new Meter(operator, allocator.child());
    meters.add(meter);
    metrics.start(meter);
    Meter caller = switchTo(meter);
    try {
      return new Measured<>(opener.get(), meter, rows);
    } finally {
      switchTo(caller);
    }
  }

  /** Takes back the rows of a task that has ended, since another attempt will give them again. */
  public void retract() {
    for (Meter meter : meters) {
      metrics.add(meter.operator, new OperatorMetrics(-1, -meter.rows.get(), 0, 0, 0));
    }
  }

  @Override
  public void close() {
    meters.forEach(metrics::end);
  }

  private @Nullable Meter switchTo(@Nullable Meter next) {
    long now = System.nanoTime();
    Meter previous = current;
    if (previous != null) {
      previous.nanos.addAndGet(now - since);
    }
    current = next;
    since = now;
    return previous;
  }

  private final class Measured<T> implements CloseableIterator<T> {
    private final CloseableIterator<T> elements;
    private final Meter meter;
    private final ToIntFunction<T> rows;

    Measured(CloseableIterator<T> elements, Meter meter, ToIntFunction<T> rows) {
      this.elements = elements;
      this.meter = meter;
      this.rows = rows;
    }

    @Override
    public boolean hasNext() {
      Meter caller = switchTo(meter);
      try {
        return elements.hasNext();
      } finally {
        switchTo(caller);
      }
    }

    @Override
    public T next() {
      Meter caller = switchTo(meter);
      try {
        T element = elements.next();
        meter.rows.addAndGet(rows.applyAsInt(element));
        return element;
      } finally {
        switchTo(caller);
      }
    }

    @Override
    public void close() {
      elements.close();
    }
  }
}
