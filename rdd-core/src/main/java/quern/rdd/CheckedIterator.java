package quern.rdd;

/** Checks for cancellation before it takes each element of another iterator. */
final class CheckedIterator<T> implements CloseableIterator<T> {
  private final CloseableIterator<T> input;
  private final TaskContext task;

  CheckedIterator(CloseableIterator<T> input, TaskContext task) {
    this.input = input;
    this.task = task;
  }

  @Override
  public boolean hasNext() {
    return input.hasNext();
  }

  @Override
  public T next() {
    task.checkCancelled();
    return input.next();
  }

  @Override
  public void close() {
    input.close();
  }
}
