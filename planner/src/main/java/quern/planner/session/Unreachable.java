package quern.planner.session;

import java.lang.ref.Cleaner;

/**
 * Frees what belongs to objects that a program has let go of. Its thread starts with its first use.
 */
final class Unreachable {
  private static final Cleaner CLEANER = Cleaner.create();

  private Unreachable() {}

  /** {@code action}, which must not refer to {@code owner}, runs at most once. */
  static Cleaner.Cleanable then(Object owner, Runnable action) {
    return CLEANER.register(owner, action);
  }
}
