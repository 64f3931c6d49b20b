package quern.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LeakCheckTest {
  @Test
  void seesTheThreadsAndSpillFolderOfAnOpenSession() throws IOException, SQLException {
    Set<String> before = LeakCheck.held();
    try (Connection connection = Setup.SPILL.connect()) {
      Databases.answer(connection, "SELECT id FROM range(50) ORDER BY -id");
      assertThat(LeakCheck.held())
          .filteredOn(thing -> !before.contains(thing))
          .anyMatch(thing -> thing.startsWith("thread"))
          .anyMatch(thing -> thing.startsWith("folder"));
    }
  }
}
