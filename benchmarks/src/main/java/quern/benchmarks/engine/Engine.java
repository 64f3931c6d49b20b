package quern.benchmarks.engine;

import java.util.Locale;
import quern.tpch.DataFolder;

/** A contestant. */
public enum Engine {
  QUERN,
  SHELL,
  DUCKDB,
  SPARK;

  /** Whether this is another product than Quern, whose answers can so check Quern's. */
  public boolean isPeer() {
    return this == DUCKDB || this == SPARK;
  }

  /** Opens a session in which the tables of {@code data} are views. */
  EngineSession open(Heat heat, DataFolder data) throws Exception {
    return switch (this) {
      case QUERN -> JdbcSession.quern(heat.threads(), heat.settings(), data);
      case SHELL -> new ShellSession(heat, data);
      case DUCKDB -> JdbcSession.duckDb(heat.threads(), data);
      case SPARK -> new SparkSession(heat.threads(), data);
    };
  }

  /** Its name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
