package quern.execution.runner.adaptive;

/**
 * How finely {@link JoinSkew} and {@link WindowSkew} cut a large partition.
 *
 * @param fewestRows what each task must be left with
 */
record Skew(int threads, long fewestRows) {
  static final int TASKS_A_THREAD = 4;

  /** The number of tasks that keeps all threads evenly busy. */
  int tasks() {
    return TASKS_A_THREAD * threads;
  }
}
