package quern.execution.function.hash;

import quern.execution.memory.Buffer;

/** MurmurHash3 for 32 bits, but as in Spark each byte of the tail is mixed in as a whole block. */
final class Murmur3 extends ValueHasher {
  @Override
  long hashInt(int value, long seed) {
    return finish(mix((int) seed, value), Integer.BYTES);
  }

  @Override
  long hashLong(long value, long seed) {
    return finish(mix(mix((int) seed, (int) value), (int) (value >>> 32)), Long.BYTES);
  }

  @Override
  long hashBytes(Buffer data, long start, int length, long seed) {
    int hash = (int) seed;
    int done = 0;
    for (; done <= length - Integer.BYTES; done += Integer.BYTES) {
      hash = mix(hash, data.getIntAt(start + done));
    }
    for (; done < length; done++) {
      hash = mix(hash, data.getByte(start + done));
    }
    return finish(hash, length);
  }

  private static int mix(int hash, int block) {
    return Integer.rotateLeft(hash ^ (Integer.rotateLeft(block * 0xCC9E2D51, 15) * 0x1B873593), 13)
            * 5
        + 0xE6546B64;
  }

  private static int finish(int state, int length) {
    int hash = state ^ length;
    hash = (hash ^ (hash >>> 16)) * 0x85EBCA6B;
    hash = (hash ^ (hash >>> 13)) * 0xC2B2AE35;
    return hash ^ (hash >>> 16);
  }
}
