package quern.cli;

import java.util.regex.Pattern;
import quern.planner.session.Settings;

/** Finds SQL that the shell must neither quote nor keep. */
final class Secrets {
  private static final Pattern DOTTED_NAME = Pattern.compile("[\\w.-]+");
  private static final Pattern PASSWORD = Pattern.compile("(?i)password['\"`]?\\s*+=?\\s*+['\"]");

  private Secrets() {}

  static boolean areIn(String sql) {
    return PASSWORD.matcher(sql).find()
        || DOTTED_NAME.matcher(sql).results().anyMatch(name -> Settings.isSecret(name.group()));
  }
}
