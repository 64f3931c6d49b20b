package quern.benchmarks.race;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import quern.benchmarks.engine.Engine;
import quern.benchmarks.engine.Heat;
import quern.benchmarks.engine.ObjectFiles;
import quern.tpch.Answer;
import quern.tpch.Query;

/** The peers' latest answers, kept beside the data so that a run of Quern alone is checked too. */
record References(Path folder) {
  void save(List<Query> queries, Map<Engine, Heat.Result> results) throws IOException {
    for (Map.Entry<Engine, Heat.Result> result : results.entrySet()) {
      for (Query query : queries) {
        Answer answer = result.getValue().of(query).answer();
        if (result.getKey().isPeer() && answer != null) {
          Files.createDirectories(folder);
          ObjectFiles.write(file(query, result.getKey()), answer);
        }
      }
    }
  }

  /** The answers to {@code query} by their source, the most authoritative first. */
  Map<String, Answer> of(Query query, Optional<Answer> known) {
    Map<String, Answer> answers = new LinkedHashMap<>();
    known.ifPresent(answer -> answers.put("the known answer", answer));
    for (Engine peer : List.of(Engine.SPARK, Engine.DUCKDB)) {
      if (Files.exists(file(query, peer))) {
        answers.put(peer.toString(), ObjectFiles.read(file(query, peer), Answer.class));
      }
    }
    return answers;
  }

  /** The name holds the text's hash, so that an edited query finds no stale answer. */
  private Path file(Query query, Engine peer) {
    return folder.resolve("%s-%08x.%s".formatted(query.name(), query.sql().hashCode(), peer));
  }
}
