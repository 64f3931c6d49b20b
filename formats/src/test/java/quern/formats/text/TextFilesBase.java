package quern.formats.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** Gives each test a folder of text files, and checks that it leaves no memory behind. */
public abstract class TextFilesBase {
  protected TextFiles files;

  @BeforeEach
  final void openFolder(@TempDir Path folder) {
    files = new TextFiles(folder);
  }

  @AfterEach
  final void checkMemory() {
    files.close();
  }

  protected static void assertFails(ThrowingCallable action, ErrorCode code, String... facts) {
    assertThatThrownBy(action)
        .isInstanceOfSatisfying(
            QuernException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
        .hasMessageContainingAll(facts);
  }
}
