package quern.planner.catalog;

import quern.execution.source.TableSource;

/** Turns a description of files into a table, by listing them and reading their schema. */
@FunctionalInterface
public interface FileOpener {
  TableSource open(TableDefinition.Files files);

  /** The rows of a DataFrame's cache, which only a statement that runs can compute. */
  default TableSource open(TableDefinition.Cached cache) {
    throw new IllegalStateException("A cache is read outside a run");
  }
}
