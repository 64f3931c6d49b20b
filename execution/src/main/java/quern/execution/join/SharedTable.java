package quern.execution.join;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import quern.execution.QueryContext;
import quern.execution.memory.Allocator;
import quern.execution.vector.Batch;
import quern.execution.vector.BatchCodec;
import quern.rdd.TaskContext;

/**
 * A {@link JoinTable} as a broadcast value. Within a process all tasks share the one table. It
 * travels as its rows, and is indexed again by the first task that needs it.
 */
public final class SharedTable implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Join join;
  private transient @Nullable JoinTable table;
  private transient byte @Nullable [] receivedRows;

  public SharedTable(Join join, JoinTable table) {
    this.join = join;
    this.table = table;
  }

  public synchronized JoinTable get(QueryContext query, TaskContext task) {
    if (table == null) {
      Allocator allocator = query.open(task).allocator();
      DataInput in =
          new DataInputStream(new ByteArrayInputStream(Objects.requireNonNull(receivedRows)));
      try (Batch rows = BatchCodec.read(in, allocator)) {
        table = new JoinTable(join, List.of(rows), Parallel.SERIAL, allocator);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      receivedRows = null;
      query.onClose(table::close);
    }
    return table;
  }

  private synchronized void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    BatchCodec.write(Objects.requireNonNull(table).rows(), new DataOutputStream(bytes));
    out.writeObject(bytes.toByteArray());
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    receivedRows = (byte[]) in.readObject();
  }
}
