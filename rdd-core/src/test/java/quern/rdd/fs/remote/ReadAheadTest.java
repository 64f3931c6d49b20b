package quern.rdd.fs.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.rdd.fs.OpenFile;

class ReadAheadTest {
  private static final int MIB = 1 << 20;

  @ParameterizedTest
  @ValueSource(ints = {1, 1000, ReadAhead.FIRST_WINDOW_BYTES + 1, 40 * MIB})
  void givesTheBytesOfAnyRange(int size) {
    Store store = new Store(size);
    OpenFile file = new ReadAhead(store, size);
    Random random = new Random(size);
    for (int i = 0; i < 300; i++) {
      int start = random.nextInt(size);
      int length = Math.min(size - start, random.nextInt(1 << random.nextInt(25)));
      ByteBuffer target = ByteBuffer.allocate(length + 3).position(3);
      file.readFully(start, target);
      assertThat(target.hasRemaining()).isFalse();
      assertThat(target.position(3).mismatch(ByteBuffer.wrap(store.bytes, start, length)))
          .isEqualTo(-1);
    }
  }

  @Test
  void readsAFooterWithOneRequest() {
    Store store = new Store(MIB);
    OpenFile file = new ReadAhead(store, MIB);
    file.readFully(MIB - 8, ByteBuffer.allocate(8));
    file.readFully(MIB - 50_008, ByteBuffer.allocate(50_000));
    assertThat(store.requests).isEqualTo(1);
  }

  @Test
  void readsColumnsByTurnsWithFewRequestsAndLittleWaste() {
    int columns = 8;
    int columnBytes = 5 * MIB;
    int page = 8 << 10;
    Store store = new Store(columns * columnBytes);
    OpenFile file = new ReadAhead(store, store.bytes.length);
    for (int offset = 0; offset < columnBytes; offset += page) {
      for (long column = 0; column < columns; column++) {
        file.readFully(column * columnBytes + offset, ByteBuffer.allocate(page));
      }
    }
    assertThat(store.requests).isLessThan(columns * 10);
    assertThat(store.bytesSent).isLessThan(store.bytes.length * 5L / 4);
  }

  @Test
  void forgetsWhatItReadLongAgo() {
    Store store = new Store(3 * ReadAhead.MOST_BYTES_HELD);
    OpenFile file = new ReadAhead(store, store.bytes.length);
    for (int start = 0; start < store.bytes.length; start += 2 * MIB) {
      file.readFully(start, ByteBuffer.allocate(MIB));
    }
    int before = store.requests;
    file.readFully(0, ByteBuffer.allocate(1));
    assertThat(store.requests).isEqualTo(before + 1);
  }

  @Test
  void leavesAReadPastTheEndToTheStore() {
    OpenFile file = new ReadAhead(new Store(10), 10);
    assertThatThrownBy(() -> file.readFully(5, ByteBuffer.allocate(6)))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  private static final class Store implements OpenFile {
    final byte[] bytes;
    int requests;
    long bytesSent;

    Store(int size) {
      bytes = new byte[size];
      new SplittableRandom(1).nextBytes(bytes);
    }

    @Override
    public void readFully(long position, ByteBuffer target) {
      requests++;
      bytesSent += target.remaining();
      target.put(bytes, (int) position, target.remaining());
    }

    @Override
    public void close() {}
  }
}
