package quern.execution.spill;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.memory.Allocator;
import quern.execution.vector.Batch;
import quern.execution.vector.BatchCodec;
import quern.execution.vector.Footprint;
import quern.rdd.CloseableIterator;
import quern.rdd.spill.SpillFile;
import quern.rdd.spill.SpillInput;
import quern.rdd.spill.SpillOutput;

/** Batches on disk, each of which can be read on its own. The file is made for the first. */
public final class BatchFile implements AutoCloseable {
  private final Supplier<SpillFile> maker;
  private final LongConsumer meter;
  private final List<SpillFile> files = new ArrayList<>();
  private @Nullable SpillFile file;

  /** Where one batch lies. Any thread may read it. */
  public record Entry(SpillFile file, long from, long to) {
    public Batch read(Allocator allocator) {
      try (SpillInput in = file.open(from, to)) {
        return BatchCodec.read(in, allocator);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** A file of a task, whose size counts as its operator's spill. */
  public BatchFile(ExecContext context) {
    this(context.task()::newSpillFile, context.allocator()::chargeSpill);
  }

  BatchFile(Supplier<SpillFile> maker, LongConsumer meter) {
    this.maker = maker;
    this.meter = meter;
  }

  /** The batches of {@code entries}, each read when it is asked for. */
  public static CloseableIterator<Batch> read(List<Entry> entries, Allocator allocator) {
    return CloseableIterator.of(entries).map(entry -> entry.read(allocator));
  }

  /** Borrows {@code batch}, and writes all of its dictionaries: see {@link Footprint#trim}. */
  public Entry write(Batch batch) {
    if (file == null || file.isDamaged()) {
      file = maker.get();
      files.add(file);
    }
    long from = file.size();
    try (SpillOutput out = file.append()) {
      BatchCodec.write(batch, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    meter.accept(file.size() - from);
    return new Entry(file, from, file.size());
  }

  /** Deletes all entries. A later write begins a new file. */
  @Override
  public void close() {
    files.forEach(SpillFile::close);
    files.clear();
    file = null;
  }
}
