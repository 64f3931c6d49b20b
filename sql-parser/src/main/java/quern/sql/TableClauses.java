package quern.sql;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;
import quern.sql.grammar.SqlParser.ColumnDefinitionContext;
import quern.sql.grammar.SqlParser.PartitionColumnContext;
import quern.sql.grammar.SqlParser.PropertyContext;
import quern.sql.grammar.SqlParser.TableClauseContext;

/** What the clauses after the columns of CREATE TABLE say, in whatever order they come. */
final class TableClauses {
  private final Source source;
  private final Map<String, String> options = new LinkedHashMap<>();
  private final List<PartitionColumnContext> partitions = new ArrayList<>();
  private final @Nullable String path;
  private @Nullable String format;

  TableClauses(Source source, List<TableClauseContext> clauses) {
    this.source = source;
    for (TableClauseContext clause : clauses) {
      if (clause.format != null) {
        format = source.name(clause.format).toLowerCase(Locale.ROOT);
      } else if (clause.location != null) {
        put(clause, "path", source.string(clause.location));
      } else if (clause.OPTIONS() != null) {
        clause.properties().property().forEach(this::addOption);
      }
      partitions.addAll(clause.partitionColumn());
    }
    path = options.remove("path");
  }

  @Nullable String format() {
    return format;
  }

  @Nullable String path() {
    return path;
  }

  Map<String, String> options() {
    return Map.copyOf(options);
  }

  List<String> partitionColumns() {
    return source.names(partitions);
  }

  /** The partition columns that are declared here, with a type, and not among the others. */
  List<ColumnDefinitionContext> partitionDefinitions() {
    return partitions.stream()
        .map(PartitionColumnContext::columnDefinition)
        .filter(Objects::nonNull)
        .toList();
  }

  private void addOption(PropertyContext option) {
    String key =
        option.key != null ? source.string(option.key) : source.dotted(option.dottedName());
    put(
        option,
        key.toLowerCase(Locale.ROOT),
        option.quoted != null
            ? source.string(option.quoted)
            : option.word.getText().toLowerCase(Locale.ROOT));
  }

  private void put(ParserRuleContext place, String key, String value) {
    if (options.put(key, value) != null) {
      throw Errors.syntax(Source.pos(place), "The option `" + key + "` is given twice");
    }
  }
}
