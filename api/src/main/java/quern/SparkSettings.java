package quern;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.planner.catalog.Names;
import quern.rdd.Pair;

/** Tells what a setting that was written for Spark means here. */
final class SparkSettings {
  private static final Pattern LOCAL = Pattern.compile("local(?:\\[(\\d+|\\*)(?:, *\\d+)?])?");

  /** Settings that change answers, with the one value under which Quern gives Spark's. */
  private static final Map<String, String> FIXED =
      Map.ofEntries(
          Map.entry("spark.sql.ansi.enabled", "true"),
          Map.entry("spark.sql.ansi.doublequotedidentifiers", "false"),
          Map.entry("spark.sql.casesensitive", "false"),
          Map.entry("spark.sql.datetime.java8api.enabled", "false"),
          Map.entry("spark.sql.decimaloperations.allowprecisionloss", "true"),
          Map.entry("spark.sql.groupbyordinal", "true"),
          Map.entry("spark.sql.orderbyordinal", "true"),
          Map.entry("spark.sql.mapkeydeduppolicy", "EXCEPTION"),
          Map.entry("spark.sql.parser.escapedstringliterals", "false"),
          Map.entry("spark.sql.retaingroupcolumns", "true"),
          Map.entry("spark.sql.sources.default", "parquet"),
          Map.entry("spark.sql.sources.partitioncolumntypeinference.enabled", "true"),
          Map.entry("spark.sql.storeassignmentpolicy", "ANSI"),
          Map.entry("spark.sql.timestamptype", "TIMESTAMP_LTZ"));

  /** The values under which a switch of {@code spark.sql.legacy} is off. */
  private static final Set<String> NOT_LEGACY = Set.of("false", "corrected", "exception");

  private SparkSettings() {}

  /**
   * Quern's setting and value for this one, or null if it only tunes Spark. One that would change
   * an answer, or where data goes, is refused.
   */
  static @Nullable Pair<String, String> translate(String name, String value) {
    String key = Names.key(name);
    if (key.equals("spark.master")) {
      return master(value);
    }
    if (isQuerns(name)) {
      return Pair.of(name, value);
    }
    String fixed = FIXED.get(key);
    if (fixed != null
        ? !fixed.equalsIgnoreCase(value)
        : key.startsWith("spark.sql.legacy.") && !NOT_LEGACY.contains(Names.key(value))) {
      throw new QuernException(
              ErrorCode.INVALID_SETTING,
              "The setting `"
                  + name
                  + "` = '"
                  + value
                  + "' would change results, and Quern has no such mode")
          .withHint("Remove it, and check what the job relied on.");
    }
    if (key.startsWith("spark.hadoop.fs.") && !key.endsWith(".impl")) {
      throw new QuernException(
              ErrorCode.INVALID_SETTING,
              "The setting `" + name + "` does not reach Quern's file systems")
          .withHint("Use the settings that start with `s3.`, `fs.` or `dfs.` instead.");
    }
    return null;
  }

  /** Whether it is for Quern to accept or refuse the name. */
  static boolean isQuerns(String name) {
    return !Names.key(ownName(name)).startsWith("spark.");
  }

  /** The name of the setting of Quern's that does the same, or else {@code name} itself. */
  static String ownName(String name) {
    return switch (Names.key(name)) {
      case "spark.sql.session.timezone" -> "timezone";
      case "spark.sql.sources.partitionoverwritemode" -> "partition.overwrite";
      default -> name;
    };
  }

  private static @Nullable Pair<String, String> master(String url) {
    Matcher local = LOCAL.matcher(url);
    if (!local.matches()) {
      return Pair.of("master", url);
    }
    return "*".equals(local.group(1))
        ? null
        : Pair.of("threads", requireNonNullElse(local.group(1), "1"));
  }
}
