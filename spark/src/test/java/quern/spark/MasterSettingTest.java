package quern.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import quern.Quern;

/** Sessions that start the SparkContext themselves. */
class MasterSettingTest {
  private static final Map<String, String> LOOPBACK =
      Map.of(
          "spark.driver.host", "127.0.0.1", "spark.ui.enabled", "false", "spark.log.level", "OFF");

  @BeforeAll
  static void setProperties() {
    LOOPBACK.forEach(System::setProperty);
  }

  @AfterAll
  static void clearProperties() {
    LOOPBACK.keySet().forEach(System::clearProperty);
  }

  @Test
  void theLastSessionStopsTheContext() {
    SparkContext spark;
    try (Quern first = Quern.builder().config("master", "local[3]").open()) {
      assertThat(first.defaultParallelism()).isEqualTo(3);
      spark = SparkContext$.MODULE$.getActive().get();
      try (Quern second = Quern.builder().config("master", "local[3]").open()) {
        assertThat(second.range(5).count()).isEqualTo(5);
      }
      assertThat(spark.isStopped()).isFalse();
    }
    assertThat(spark.isStopped()).isTrue();
  }

  @Test
  void aMalformedMasterLeavesTheSessionEmbedded() {
    try (Quern quern = Quern.builder().open()) {
      assertThatThrownBy(() -> quern.sql("SET master = 'no such url'"))
          .hasMessageContaining("INVALID_SETTING")
          .hasMessageContaining("no such url");
      assertThat(quern.rddContext().cluster()).isEmpty();
    }
  }
}
