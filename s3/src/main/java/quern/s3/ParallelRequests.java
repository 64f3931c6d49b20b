package quern.s3;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Overlaps requests that each spend their time waiting for the server. */
final class ParallelRequests {
  private static final int THREADS = 16;

  private ParallelRequests() {}

  /** Starts no more after a failure, and returns or throws only once none is running. */
  static <T> void forEach(List<T> items, Consumer<T> request) {
    if (items.size() <= 1) {
      items.forEach(request);
      return;
    }
    AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      CompletableFuture.allOf(
              items.stream()
                  .map(
                      item ->
                          CompletableFuture.runAsync(() -> send(item, request, failure), threads))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } finally {
      threads.shutdown();
    }
    RuntimeException first = failure.get();
    if (first != null) {
      throw first;
    }
  }

  private static <T> void send(
      T item, Consumer<T> request, AtomicReference<@Nullable RuntimeException> failure) {
    try {
      if (failure.get() == null) {
        request.accept(item);
      }
    } catch (RuntimeException e) {
      failure.compareAndSet(null, e);
    }
  }
}
