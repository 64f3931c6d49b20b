package quern.planner.catalog;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlIdentifier;

/** Names ignore case, in the same way everywhere. */
public final class Names {
  private Names() {}

  /** The form in which two spellings of one name are equal. */
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static boolean same(String a, String b) {
    return a.equals(b) || key(a).equals(key(b));
  }

  /** A name without its qualifiers. */
  public static String last(SqlIdentifier name) {
    return name.names.get(name.names.size() - 1);
  }

  /** A name of one part or several, as messages show it. */
  public static String quoted(List<String> parts) {
    return parts.stream().map(Names::quoted).collect(Collectors.joining("."));
  }

  public static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
