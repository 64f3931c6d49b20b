package quern.rdd;

/**
 * Where {@code persist} keeps an RDD's partitions. Past its share of the memory budget, a partition
 * goes to disk if its level allows that, and is otherwise dropped and computed again when needed.
 * As in Spark, each level is also a method.
 */
public enum StorageLevel {
  NONE(false, false, false),
  /** As the objects themselves, which is fastest. Functions must not change them. */
  MEMORY_ONLY(true, false, true),
  /** As bytes, which is several times smaller. */
  MEMORY_ONLY_SER(true, false, false),
  MEMORY_AND_DISK(true, true, true),
  MEMORY_AND_DISK_SER(true, true, false),
  DISK_ONLY(false, true, false);

  private final boolean useMemory;
  private final boolean useDisk;
  private final boolean deserialized;

  StorageLevel(boolean useMemory, boolean useDisk, boolean deserialized) {
    this.useMemory = useMemory;
    this.useDisk = useDisk;
    this.deserialized = deserialized;
  }

  public static StorageLevel NONE() {
    return NONE;
  }

  public static StorageLevel MEMORY_ONLY() {
    return MEMORY_ONLY;
  }

  public static StorageLevel MEMORY_ONLY_SER() {
    return MEMORY_ONLY_SER;
  }

  public static StorageLevel MEMORY_AND_DISK() {
    return MEMORY_AND_DISK;
  }

  public static StorageLevel MEMORY_AND_DISK_SER() {
    return MEMORY_AND_DISK_SER;
  }

  public static StorageLevel DISK_ONLY() {
    return DISK_ONLY;
  }

  public boolean useMemory() {
    return useMemory;
  }

  public boolean useDisk() {
    return useDisk;
  }

  public boolean deserialized() {
    return deserialized;
  }
}
