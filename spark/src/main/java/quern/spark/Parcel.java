package quern.spark;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.join.SharedTable;
import quern.rdd.CloseableIterator;
import quern.rdd.TaskContext;

/**
 * The value of a Spark broadcast: bytes, which each executor decodes once. Spark closes it when it
 * drops it from memory. Spark's Kryo may make one without running any initializer.
 */
final class Parcel implements Serializable, AutoCloseable {
  private static final long serialVersionUID = 1L;

  private final byte[] bytes;

  /** A list, since the value may be null. */
  private transient volatile @Nullable List<Object> decoded;

  private transient @Nullable Tables keeper;

  Parcel(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Quick, as a function may call it for each row. */
  Object open(Host.Spec host) {
    List<Object> known = decoded;
    return known == null || known.get(0) instanceof SharedTable
        ? openFirst(Host.of(host))
        : known.get(0);
  }

  @Override
  public synchronized void close() {
    List<Object> known = decoded;
    decoded = null;
    if (keeper != null && known != null) {
      keeper.dismiss((SharedTable) known.get(0));
    }
  }

  private synchronized Object openFirst(Host host) {
    List<Object> known = decoded;
    if (known == null) {
      try (TaskContext reader = TaskContext.standalone(host.memory)) {
        known = Wire.readObjects(CloseableIterator.of(bytes), reader).toList();
      }
      decoded = known;
    }
    if (known.get(0) instanceof SharedTable table) {
      keeper = host.tables;
      host.tables.hold(table, requireNonNull(TaskContext.get()));
    }
    return known.get(0);
  }
}
