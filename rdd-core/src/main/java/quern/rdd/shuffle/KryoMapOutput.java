package quern.rdd.shuffle;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import quern.rdd.CloseableIterator;
import quern.rdd.Pair;
import quern.rdd.memory.Reservation;

/** Holds ordinary objects as bytes, so that a later change to one cannot reach the readers. */
final class KryoMapOutput<K, V> extends MapOutput<K, V> {
  private static final int FIRST_BUFFER_BYTES = 256;
  private static final int UNLIMITED = -1;

  private final Map<Integer, Output> blocks = new HashMap<>();
  private final Reservation reservation;
  private @Nullable KryoCodec writer = new KryoCodec();

  KryoMapOutput(int reducers, Reservation reservation) {
    super(reducers);
    this.reservation = reservation;
  }

  @Override
  void add(int reducer, Pair<K, V> record) {
    Output block = blocks.get(reducer);
    int reserved = block == null ? 0 : block.getBuffer().length;
    if (block == null) {
      block = new Output(FIRST_BUFFER_BYTES, UNLIMITED);
      blocks.put(reducer, block);
    }
    requireNonNull(writer).write(record, block);
    if (block.getBuffer().length > reserved) {
      reservation.grow(block.getBuffer().length - reserved);
    }
    bytes[reducer] = block.position();
    rows[reducer]++;
  }

  @Override
  void finish() {
    writer = null;
  }

  @Override
  CloseableIterator<Pair<K, V>> read(int reducer, Supplier<KryoCodec> codec) {
    Output block = blocks.get(reducer);
    if (block == null) {
      return CloseableIterator.empty();
    }
    Input in = new Input(block.getBuffer(), 0, block.position());
    return CloseableIterator.<Long>of(LongStream.range(0, rows[reducer]).iterator())
        .map(row -> codec.get().read(in));
  }

  @Override
  void release() {
    blocks.clear();
    reservation.close();
  }
}
