package quern.planner.catalog;

import quern.execution.source.TableSource;

/** Turns a description of files into a table, by listing them and reading their schema. */
@FunctionalInterface
public interface FileOpener {
  TableSource open(TableDefinition.Files files);
}
