package quern.planner.session;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.memory.Allocator;
import quern.execution.memory.Arena;
import quern.execution.source.TableSource;
import quern.execution.type.StructType;
import quern.execution.vector.Batch;
import quern.execution.vector.BatchBuilder;
import quern.planner.analysis.BoundQuery;
import quern.planner.catalog.Names;
import quern.planner.catalog.TableDefinition;
import quern.planner.catalog.TableShape;

/**
 * A table in memory. A write is all or nothing, and a running query keeps the rows it began with.
 */
final class StoredTable implements TableDefinition.Stored {
  private final Database database;
  private final String name;
  private final TableShape shape;
  private final ReadWriteLock writers = new ReentrantReadWriteLock();
  private final StructType schema;
  private final Arena arena;
  private final Allocator allocator;
  private final List<Batch> batches = new ArrayList<>();
  private @Nullable TableSource snapshot;
  private Database.@Nullable Discarded dropped;

  StoredTable(Database database, String name, TableShape shape) {
    this.database = database;
    this.name = name;
    this.shape = shape;
    this.schema = shape.schema();
    this.arena = database.newTableArena();
    this.allocator = arena.newAllocator();
  }

  /** A new table of the rows of {@code query}. */
  static StoredTable of(Run run, String name, BoundQuery query) {
    StoredTable table = new StoredTable(run.database(), name, TableShape.of(query.schema()));
    try {
      table.write(run, List.of(query), false);
      return table;
    } catch (RuntimeException e) {
      table.drop();
      throw e;
    }
  }

  TableShape shape() {
    return shape;
  }

  /**
   * Appends run side by side, but an overwrite alone, since it may have read the rows it replaces.
   */
  long asWriter(Run run, boolean overwrite, LongSupplier write) {
    Lock lock = overwrite ? writers.writeLock() : writers.readLock();
    while (!Uninterruptibles.tryLockUninterruptibly(lock, Duration.ofMillis(20))) {
      run.context().checkCancelled();
    }
    try {
      return write.getAsLong();
    } finally {
      lock.unlock();
    }
  }

  synchronized long rows() {
    return batches.stream().mapToLong(Batch::rows).sum();
  }

  @Override
  public synchronized TableSource snapshot() {
    // A statement may have found the table just before another replaced it.
    if (dropped != null && !database.keep(dropped)) {
      throw gone();
    }
    if (snapshot == null) {
      snapshot = new MemoryTable(name, schema, List.copyOf(batches));
    }
    return snapshot;
  }

  /** Adds the rows of {@code queries}, or puts them in place of all; returns those of the last. */
  long write(Run run, List<BoundQuery> queries, boolean overwrite) {
    int batchRows = run.context().batchRows();
    List<Batch> staged = new ArrayList<>();
    try (BatchBuilder builder = new BatchBuilder(schema.childTypes(), 1, allocator)) {
      long rows = 0;
      for (BoundQuery query : queries) {
        rows = stage(run.open(query), builder, batchRows, staged);
      }
      if (builder.rows() > 0) {
        staged.add(builder.build());
      }
      commit(staged, overwrite, batchRows);
      return rows;
    } finally {
      staged.forEach(Batch::close);
    }
  }

  synchronized void drop() {
    if (dropped == null) {
      dropped = database.dropTableArena(arena);
    }
  }

  synchronized boolean isDropped() {
    return dropped != null;
  }

  /** Copies rows out of their query's memory and into the table's. */
  private long stage(
      Iterator<Batch> input, BatchBuilder builder, int batchRows, List<Batch> staged) {
    long rows = 0;
    while (input.hasNext()) {
      try (Batch given = input.next();
          Batch batch = shape.fit(given, allocator)) {
        if (builder.rows() > 0 && builder.rows() + batch.rows() > batchRows) {
          staged.add(builder.build());
        }
        builder.append(batch);
        rows += batch.rows();
      }
    }
    return rows;
  }

  private synchronized void commit(List<Batch> staged, boolean overwrite, int batchRows) {
    if (dropped != null) {
      throw gone();
    }
    if (overwrite) {
      discard(batches);
    } else if (staged.size() == 1) {
      mergeWithTail(staged, batchRows);
    }
    staged.forEach(batch -> batches.add(batch.retain()));
    snapshot = null;
  }

  /** Joins a small write to the small batches at the end, copying each row about log n times. */
  private void mergeWithTail(List<Batch> staged, int batchRows) {
    int rows = staged.get(0).rows();
    int first = batches.size();
    while (first > 0 && batches.get(first - 1).rows() <= Math.min(rows, batchRows - rows)) {
      rows += batches.get(--first).rows();
    }
    List<Batch> tail = batches.subList(first, batches.size());
    if (!tail.isEmpty()) {
      try (BatchBuilder merged = new BatchBuilder(schema.childTypes(), rows, allocator)) {
        tail.forEach(merged::append);
        merged.append(staged.get(0));
        staged.set(0, merged.build()).close();
      }
      discard(tail);
    }
  }

  private void discard(List<Batch> part) {
    List<Batch> old = List.copyOf(part);
    part.clear();
    database.discard(() -> old.forEach(Batch::close));
  }

  private QuernException gone() {
    return new QuernException(
        ErrorCode.TABLE_OR_VIEW_NOT_FOUND, "The table " + Names.quoted(name) + " has been dropped");
  }
}
