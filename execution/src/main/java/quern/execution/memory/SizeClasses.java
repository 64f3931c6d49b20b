package quern.execution.memory;

/** Rounds sizes up to one of four steps a doubling, so that freed blocks fit later requests. */
final class SizeClasses {
  static final int COUNT = 4 * 40;
  private static final int SMALLEST_SHIFT = 8;

  private SizeClasses() {}

  static int of(long bytes) {
    if (bytes <= 1 << SMALLEST_SHIFT) {
      return 0;
    }
    int shift = 63 - Long.numberOfLeadingZeros(bytes - 1);
    int quarter = (int) ((bytes - 1) >>> (shift - 2)) & 3;
    return (shift - SMALLEST_SHIFT) * 4 + quarter + 1;
  }

  static long bytes(int sizeClass) {
    return (4L + (sizeClass & 3)) << (SMALLEST_SHIFT - 2 + (sizeClass >> 2));
  }
}
