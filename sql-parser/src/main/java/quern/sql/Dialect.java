package quern.sql;

/** The ways to read a query. Both give the same trees, and commands are the same in both. */
public enum Dialect {
  /** Spark's SQL, by Quern's own grammar. */
  SPARK,
  /** Standard SQL, by Calcite's parser: double quotes make a name, and a backslash is plain. */
  STANDARD
}
