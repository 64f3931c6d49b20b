package quern.execution.function.hash;

import quern.execution.memory.Buffer;

/** The XXH64 hash. */
public final class XxHash64 extends ValueHasher {
  private static final long PRIME_1 = 0x9E3779B185EBCA87L;
  private static final long PRIME_2 = 0xC2B2AE3D27D4EB4FL;
  private static final long PRIME_3 = 0x165667B19E3779F9L;
  private static final long PRIME_4 = 0x85EBCA77C2B2AE63L;
  private static final long PRIME_5 = 0x27D4EB2F165667C5L;
  private static final int STRIPE = 32;

  /** The hash of some bytes with the seed 0. */
  public static long of(Buffer data, long start, int length) {
    return new XxHash64().hashBytes(data, start, length, 0);
  }

  @Override
  long hashInt(int value, long seed) {
    return finish(mixInt(seed + PRIME_5 + Integer.BYTES, value));
  }

  @Override
  long hashLong(long value, long seed) {
    return finish(mixLong(seed + PRIME_5 + Long.BYTES, value));
  }

  @Override
  long hashBytes(Buffer data, long start, int length, long seed) {
    long end = start + length;
    long at = end - length % STRIPE;
    long hash = (length < STRIPE ? seed + PRIME_5 : stripes(data, start, at, seed)) + length;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = mixLong(hash, data.getLongAt(at));
    }
    for (; at + Integer.BYTES <= end; at += Integer.BYTES) {
      hash = mixInt(hash, data.getIntAt(at));
    }
    for (; at < end; at++) {
      hash = Long.rotateLeft(hash ^ ((data.getByte(at) & 255) * PRIME_5), 11) * PRIME_1;
    }
    return finish(hash);
  }

  private static long stripes(Buffer data, long start, long end, long seed) {
    long a = seed + PRIME_1 + PRIME_2;
    long b = seed + PRIME_2;
    long c = seed;
    long d = seed - PRIME_1;
    for (long at = start; at < end; at += STRIPE) {
      a = round(a, data.getLongAt(at));
      b = round(b, data.getLongAt(at + 8));
      c = round(c, data.getLongAt(at + 16));
      d = round(d, data.getLongAt(at + 24));
    }
    long hash =
        Long.rotateLeft(a, 1)
            + Long.rotateLeft(b, 7)
            + Long.rotateLeft(c, 12)
            + Long.rotateLeft(d, 18);
    return merge(merge(merge(merge(hash, a), b), c), d);
  }

  private static long round(long lane, long word) {
    return Long.rotateLeft(lane + word * PRIME_2, 31) * PRIME_1;
  }

  private static long merge(long hash, long lane) {
    return (hash ^ round(0, lane)) * PRIME_1 + PRIME_4;
  }

  private static long mixLong(long hash, long word) {
    return Long.rotateLeft(hash ^ round(0, word), 27) * PRIME_1 + PRIME_4;
  }

  private static long mixInt(long hash, int word) {
    return Long.rotateLeft(hash ^ (Integer.toUnsignedLong(word) * PRIME_1), 23) * PRIME_2 + PRIME_3;
  }

  private static long finish(long state) {
    long hash = (state ^ (state >>> 33)) * PRIME_2;
    hash = (hash ^ (hash >>> 29)) * PRIME_3;
    return hash ^ (hash >>> 32);
  }
}
