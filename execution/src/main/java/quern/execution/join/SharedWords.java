package quern.execution.join;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Sets bits in an array that several threads may be filling. */
final class SharedWords {
  private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);

  private SharedWords() {}

  /** An atomic write is slow, so none is made for bits that are set already. */
  static void set(long[] words, int index, long bits) {
    if ((bits & ~words[index]) != 0) {
      WORDS.getAndBitwiseOr(words, index, bits);
    }
  }
}
