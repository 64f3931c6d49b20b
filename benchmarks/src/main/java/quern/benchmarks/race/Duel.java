package quern.benchmarks.race;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import quern.benchmarks.engine.Engine;
import quern.benchmarks.engine.Heat;
import quern.tpch.DataFolder;
import quern.tpch.Query;

/** Races queries that belong to no suite on two engines, of which the second checks the first. */
public final class Duel {
  private Duel() {}

  public static Standings run(
      RaceOptions options,
      DataFolder folder,
      List<Query> queries,
      Engine own,
      Engine peer,
      int runs)
      throws IOException, InterruptedException {
    Map<Engine, Heat.Result> results = new LinkedHashMap<>();
    results.put(own, options.heat(options.entrant(own).withRuns(runs), folder, queries));
    Heat.Result peers = options.heat(options.entrant(peer).withRuns(runs), folder, queries);
    results.put(peer, peers);
    return new Standings(queries, results, Standings.answersOf(peers, peer.toString()));
  }
}
