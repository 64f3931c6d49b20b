package quern.rdd.shuffle;

import quern.rdd.ShuffleDependency;

/** A task asked for a map output that is gone. The scheduler computes it again. */
public final class MissingMapOutputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  MissingMapOutputException(ShuffleDependency<?, ?> shuffle) {
    super("Part of the output of shuffle " + shuffle.id() + " was lost");
  }
}
