package quern.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.sql.SqlNode;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.sql.grammar.SqlParser.CopyOptionContext;

/** The options of COPY, in DuckDB's spelling or Spark's. One without a value is true. */
final class CopyOptions {
  private static final Map<String, String> SPARK_NAMES =
      Map.of("null", "nullvalue", "nullstr", "nullvalue", "delim", "sep", "codec", "compression");

  private final Map<String, String> options = new HashMap<>();
  private List<String> partitionColumns = List.of();

  CopyOptions(Source source, List<CopyOptionContext> contexts) {
    for (CopyOptionContext option : contexts) {
      String name = source.dotted(option.dottedName()).toLowerCase(Locale.ROOT);
      if (name.equals("partition_by")) {
        partitionColumns =
            option.nameList() != null
                ? source.names(option.nameList())
                : List.of(value(source, option));
      } else if (options.put(SPARK_NAMES.getOrDefault(name, name), value(source, option)) != null) {
        throw Errors.syntax(Source.pos(option), "The option `" + name + "` is given twice");
      }
    }
  }

  /**
   * One file replaces the one that is there. A folder must be new, unless an option says otherwise.
   */
  Statement.Copy statement(SqlNode query, String path) {
    String format = options.remove("format");
    boolean isFolder =
        take("per_thread_output")
            || !partitionColumns.isEmpty()
            || options.containsKey("maxrecordsperfile");
    Statement.SaveMode mode =
        take("overwrite") || !isFolder
            ? Statement.SaveMode.OVERWRITE
            : Statement.SaveMode.ERROR_IF_EXISTS;
    if (take("append")) {
      mode = Statement.SaveMode.APPEND;
    }
    options.put("singlefile", String.valueOf(!isFolder));
    return new Statement.Copy(
        query, mode, new Statement.Storage(format, path, options, partitionColumns, List.of(), 0));
  }

  private boolean take(String flag) {
    String value = Objects.requireNonNullElse(options.remove(flag), "false");
    if (!value.matches("(?i)true|false")) {
      throw new QuernException(
              ErrorCode.INVALID_ARGUMENT, "The option `" + flag + "` cannot be '" + value + "'")
          .withHint("Give true or false.");
    }
    return Boolean.parseBoolean(value);
  }

  private static String value(Source source, CopyOptionContext option) {
    if (option.nameList() != null) {
      throw Errors.unsupported(
          Source.pos(option), "A list of columns for `" + source.dotted(option.dottedName()) + "`");
    }
    if (option.string() != null) {
      return source.string(option.string());
    }
    if (option.word != null) {
      return source.name(option.word).toLowerCase(Locale.ROOT);
    }
    return option.NUMBER() == null ? "true" : option.NUMBER().getText();
  }
}
