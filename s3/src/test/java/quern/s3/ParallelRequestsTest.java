package quern.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelRequestsTest {
  private static final List<Integer> ITEMS = IntStream.range(0, 200).boxed().toList();

  @Test
  void sendsEveryRequest() {
    Queue<Integer> sent = new ConcurrentLinkedQueue<>();
    ParallelRequests.forEach(ITEMS, sent::add);
    assertThat(sent).containsExactlyInAnyOrderElementsOf(ITEMS);
  }

  @Test
  void stopsAtAFailureAndThrowsIt() {
    RuntimeException failure = new IllegalStateException();
    Queue<Integer> sent = new ConcurrentLinkedQueue<>();
    assertThatThrownBy(
            () ->
                ParallelRequests.forEach(
                    ITEMS,
                    item -> {
                      sent.add(item);
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(sent).hasSizeLessThan(ITEMS.size());
  }
}
