package quern.rdd.memory;

/** Holds memory that it can give back on demand, by spilling or dropping what is in it. */
public interface Reclaimer {
  /** About how many bytes {@link #reclaim} could free in all. */
  long reclaimableBytes();

  /**
   * Frees some memory, on the thread of whichever consumer needs it, and says whether there was any
   * to free. It is called again until the consumer is satisfied.
   *
   * @param heapOnly whether only memory on the Java heap would help
   */
  boolean reclaim(boolean heapOnly);
}
