package quern;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.function.FilterFunction;
import quern.rdd.Rdd;

class SessionUseTest {
  @Test
  void theBudgetCannotChangeUnderAnRdd() {
    try (Quern quern = Quern.builder().open()) {
      Rdd<Integer> numbers = quern.parallelize(List.of(1, 2));
      assertThatThrownBy(() -> quern.conf().set("memory", "64m")).hasMessageContaining("RDDs");
      assertThat(numbers.count()).isEqualTo(2);
    }
  }

  @Test
  void unpersistDoesNotWaitForRowsThatAreBeingCached() {
    CompletableFuture<Boolean> started = new CompletableFuture<>();
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    FilterFunction<Long> slow =
        id -> {
          started.complete(true);
          return released.get();
        };
    try (Quern quern = Quern.builder().open()) {
      Dataset<Long> cached = quern.range(3).filter(slow).cache();
      CompletableFuture<Long> count = CompletableFuture.supplyAsync(cached::count);
      started.join();
      cached.unpersist();
      released.complete(true);
      assertThat(count.join()).isEqualTo(3);
    }
  }

  @Test
  void functionsOfNumbersTakeTheNamesOfColumns() {
    try (Quern quern = Quern.builder().open()) {
      Row row =
          quern
              .read()
              .json(quern.parallelize(List.of("{\"x\": 10}")))
              .select(Functions.pow("x", 2), Functions.pow(2, "x"), Functions.log10("x"))
              .first();
      assertThat(row.mkString(" ")).isEqualTo("100.0 1024.0 1.0");
    }
  }

  @Test
  void logsSkippedRecordsOnce(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "1,2\n3\n");
    List<String> messages = new CopyOnWriteArrayList<>();
    Logger logger = Logger.getLogger("quern");
    logger.setFilter(
        entry -> {
          messages.add(entry.getMessage());
          return false;
        });
    try (Quern quern = Quern.builder().open()) {
      assertThat(quern.read().option("mode", "DROPMALFORMED").csv(file.toString()).count()).isOne();
    } finally {
      logger.setFilter(null);
    }
    assertThat(messages).singleElement().asString().contains("left out: 1", "line 2");
  }

  @Test
  void wideRowsFitASmallBudget() {
    try (Quern quern = Quern.builder().config("memory", "24m").config("threads", 2).open()) {
      DataFrame longest = quern.sql("SELECT max(repeat(string(id % 10), 10000)) FROM range(10000)");
      assertThat(longest.first().getString(0)).isEqualTo("9".repeat(10_000));
    }
  }
}
