package quern.execution.shuffle;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import quern.execution.QueryContext;
import quern.execution.metrics.OperatorMetrics;
import quern.execution.vector.Batch;
import quern.execution.vector.BatchCodec;
import quern.execution.vector.Footprint;
import quern.rdd.ShuffleSerializer;
import quern.rdd.TaskContext;

/**
 * Hands batches over by reference within a process, and as their buffers beyond it.
 *
 * @param trims whether a task that writes a batch first drops the dictionary entries that it lacks
 */
record BatchSerializer(QueryContext query, int operator, boolean trims)
    implements ShuffleSerializer<Batch> {
  @Override
  public long sizeInBytes(Batch batch) {
    return batch.retainedBytes();
  }

  @Override
  public long rowCount(Batch batch) {
    return batch.rows();
  }

  @Override
  public Batch retain(Batch batch) {
    return batch.retain();
  }

  @Override
  public void release(Batch batch) {
    batch.close();
  }

  @Override
  public void write(Batch batch, DataOutput out) throws IOException {
    TaskContext task = trims ? TaskContext.get() : null;
    try (Batch written =
        task == null ? batch.retain() : Footprint.trim(batch, query.open(task).allocator())) {
      long bytes = BatchCodec.write(written, out);
      query.metrics().add(operator, new OperatorMetrics(0, 0, 0, 0, bytes));
    }
  }

  @Override
  public Batch read(DataInput in, TaskContext task) throws IOException {
    return BatchCodec.read(in, query.open(task).allocator());
  }
}
