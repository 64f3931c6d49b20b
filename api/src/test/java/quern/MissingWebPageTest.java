package quern;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class MissingWebPageTest {
  @Test
  void theErrorNamesTheDependency() {
    assertThatThrownBy(() -> Quern.builder().config("ui.port", 0).open())
        .hasMessageContainingAll("INVALID_SETTING", "ui.port", "dev.quern:quern-ui");
  }
}
