package quern.benchmarks.race;

import quern.benchmarks.engine.Engine;

/** An engine as it takes part in one race, with its passes over the queries. */
public record Entrant(Engine engine, int runs, int threads) {
  public Entrant withRuns(int count) {
    return new Entrant(engine, count, threads);
  }
}
