package quern.rdd.shuffle;

import com.esotericsoftware.kryo.kryo5.Kryo;
import com.esotericsoftware.kryo.kryo5.KryoException;
import com.esotericsoftware.kryo.kryo5.io.Input;
import com.esotericsoftware.kryo.kryo5.io.Output;
import com.esotericsoftware.kryo.kryo5.objenesis.strategy.StdInstantiatorStrategy;
import com.esotericsoftware.kryo.kryo5.util.DefaultInstantiatorStrategy;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.Pair;

/** Writes and reads pairs of any classes, with no registration. Not thread-safe. */
final class KryoCodec {
  private final Kryo kryo = new Kryo();

  KryoCodec() {
    kryo.setRegistrationRequired(false);
    kryo.setReferences(true);
    kryo.setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
  }

  void write(Pair<?, ?> record, Output out) {
    try {
      kryo.writeClassAndObject(out, record.key());
      kryo.writeClassAndObject(out, record.value());
    } catch (KryoException | IllegalArgumentException e) {
      throw new QuernException(
              ErrorCode.INVALID_ARGUMENT, "A record cannot be shuffled: " + e.getMessage(), e)
          .withHint("Use keys and values that are plain data.");
    }
  }

  @SuppressWarnings("unchecked") // A block holds the records of one shuffle.
  <K, V> Pair<K, V> read(Input in) {
    return new Pair<>((K) kryo.readClassAndObject(in), (V) kryo.readClassAndObject(in));
  }
}
