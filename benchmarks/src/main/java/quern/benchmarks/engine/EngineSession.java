package quern.benchmarks.engine;

import quern.tpch.Answer;

/** An open engine that runs one query at a time. */
interface EngineSession {
  /** Runs {@code sql} and reads every value of every row. */
  Answer query(String sql) throws Exception;

  /** Makes the running query fail. Another thread calls this. */
  void cancel() throws Exception;

  void close() throws Exception;
}
