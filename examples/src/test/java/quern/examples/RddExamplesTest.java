package quern.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.Quern;
import quern.rdd.SchedulerEvent;

class RddExamplesTest {
  @TempDir Path folder;

  private List<String> output(String name) throws IOException {
    List<String> lines = new ArrayList<>();
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(folder.resolve(name), "part-*")) {
      for (Path part : parts) {
        lines.addAll(Files.readAllLines(part));
      }
    }
    return lines.stream().sorted().toList();
  }

  @Test
  void countsWords() throws IOException {
    Path text = folder.resolve("text.txt");
    SampleData.text(text, 100_000);
    WordCount.main(new String[] {text.toString(), folder + "/counts"});
    Map<String, Integer> counts = new HashMap<>();
    Stream.of(Files.readString(text).split("\\s+")).forEach(w -> counts.merge(w, 1, Integer::sum));
    assertThat(output("counts"))
        .hasSizeGreaterThan(1000)
        .isEqualTo(
            counts.keySet().stream()
                .map(w -> "(" + w + "," + counts.get(w) + ")")
                .sorted()
                .toList());
  }

  @Test
  void bothJoinsKeepOnlyScoredMovies() throws IOException {
    Files.writeString(
        folder.resolve("movies.csv"),
        "movieId,title,genres\n1,Up (2009),Comedy\n2,\"Kid, The (1921)\",Drama\n3,Unscored,Drama\n");
    Files.writeString(
        folder.resolve("genome-scores.csv"),
        "movieId,tagId,relevance\n1,1,0.5\n1,2,0.25\n2,1,1.0\n9,1,0.1\n");
    for (String way : List.of("shuffle", "broadcast")) {
      MovieLensJoin.main(new String[] {way, folder.toString(), folder + "/" + way});
      assertThat(output(way))
          .containsExactly(
              "1,Up (2009),1,0.5", "1,Up (2009),2,0.25", "2,\"Kid, The (1921)\",1,1.0");
    }
  }

  @Test
  void theShuffleJoinHasThreeStagesAndTheBroadcastJoinNoShuffle() throws IOException {
    SampleData.movieLens(folder, 300_000);
    List<Boolean> stagesThatShuffle = new ArrayList<>();
    try (Quern quern = Quern.builder().open()) {
      quern
          .rddContext()
          .addListener(
              event -> {
                if (event instanceof SchedulerEvent.StageStarted stage) {
                  stagesThatShuffle.add(stage.output() != null);
                }
              });
      MovieLensJoin.byShuffle(quern, folder.toString(), folder + "/shuffle");
      assertThat(stagesThatShuffle).containsExactly(true, true, false);

      stagesThatShuffle.clear();
      MovieLensJoin.byBroadcast(quern, folder.toString(), folder + "/broadcast");
      assertThat(stagesThatShuffle).containsExactly(false, false);
    }
    int scores = Files.readAllLines(folder.resolve("genome-scores.csv")).size() - 1;
    assertThat(output("shuffle")).hasSize(scores).isEqualTo(output("broadcast"));
  }
}
