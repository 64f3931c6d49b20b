package quern.execution.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/** Freed blocks that wait to be used again, by their size class. Thread-safe. */
final class IdleBlocks {
  private final List<ArrayDeque<ArrowBuf>> blocks = new ArrayList<>();

  /** The class that gives up blocks next, so that each does in its turn. */
  private int victim;

  IdleBlocks() {
    for (int i = 0; i < SizeClasses.COUNT; i++) {
      blocks.add(new ArrayDeque<>());
    }
  }

  synchronized void add(ArrowBuf block, int sizeClass) {
    blocks.get(sizeClass).push(block);
  }

  /** The block that was added last, which is the likeliest to be in a cache. */
  synchronized @Nullable ArrowBuf poll(int sizeClass) {
    return blocks.get(sizeClass).poll();
  }

  /** Frees at least {@code bytes} bytes if there are so many, and gives how many it freed. */
  synchronized long free(long bytes) {
    long freed = 0;
    for (int empty = 0; freed < bytes && empty < SizeClasses.COUNT; ) {
      ArrowBuf oldest = blocks.get(victim).pollLast();
      if (oldest == null) {
        victim = (victim + 1) % SizeClasses.COUNT;
        empty++;
      } else {
        oldest.close();
        freed += SizeClasses.bytes(victim);
      }
    }
    return freed;
  }
}
