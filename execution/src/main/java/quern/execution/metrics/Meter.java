package quern.execution.metrics;

import java.util.concurrent.atomic.AtomicLong;
import quern.execution.memory.Allocator;

/** One operator in one task. The task writes it, and any thread may read it. */
final class Meter {
  final int operator;
  final Allocator allocator;
  final AtomicLong rows = new AtomicLong();
  final AtomicLong nanos = new AtomicLong();

  Meter(int operator, Allocator allocator) {
    this.operator = operator;
    this.allocator = allocator;
  }

  OperatorMetrics read() {
    return new OperatorMetrics(
        1, rows.get(), nanos.get(), allocator.peakBytes(), allocator.spilledBytes());
  }
}
