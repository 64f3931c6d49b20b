package quern.rdd.shuffle;

import java.util.ArrayDeque;
import java.util.NoSuchElementException;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import quern.rdd.CloseableIterator;
import quern.rdd.Pair;
import quern.rdd.TaskContext;

/** The blocks that one task fetched, one after another. */
final class BlockReader<K, V> implements CloseableIterator<Pair<K, V>> {
  private final Queue<CloseableIterator<Pair<K, V>>> blocks = new ArrayDeque<>();
  private final TaskContext task;
  private @Nullable KryoCodec codec;

  BlockReader(TaskContext task) {
    this.task = task;
  }

  void add(MapOutput<K, V> output, int reducer) {
    blocks.add(output.read(reducer, this::codec));
  }

  @Override
  public boolean hasNext() {
    while (!blocks.isEmpty() && !blocks.element().hasNext()) {
      blocks.remove().close();
    }
    return !blocks.isEmpty();
  }

  @Override
  public Pair<K, V> next() {
    task.checkCancelled();
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return blocks.element().next();
  }

  @Override
  public void close() {
    blocks.forEach(CloseableIterator::close);
    blocks.clear();
  }

  // Made on first use, so that a SQL query never loads Kryo.
  private KryoCodec codec() {
    if (codec == null) {
      codec = new KryoCodec();
    }
    return codec;
  }
}
