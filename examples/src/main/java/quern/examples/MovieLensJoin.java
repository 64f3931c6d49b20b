package quern.examples;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import quern.Quern;
import quern.rdd.Broadcast;
import quern.rdd.Pair;
import quern.rdd.PairRdd;
import quern.rdd.RddSession;

/**
 * Puts each movie's title beside its tag scores, in two ways that write the same lines: {@code
 * movieId,title,tagId,relevance}. Arguments: {@code shuffle} or {@code broadcast}, a folder with
 * MovieLens's {@code movies.csv} and {@code genome-scores.csv}, and a new folder.
 */
public final class MovieLensJoin {
  private MovieLensJoin() {}

  public static void main(String[] args) {
    try (Quern quern = Quern.builder().open()) {
      switch (args[0]) {
        case "shuffle" -> byShuffle(quern, args[1], args[2]);
        case "broadcast" -> byBroadcast(quern, args[1], args[2]);
        default -> throw new IllegalArgumentException("Give shuffle or broadcast, not " + args[0]);
      }
    }
  }

  /** Three stages: one reads each file and shuffles it by movie, and one joins and writes. */
  public static void byShuffle(RddSession session, String folder, String output) {
    titles(session, folder)
        .join(scores(session, folder))
        .map(joined -> line(joined._1, joined._2._1, joined._2._2))
        .saveAsTextFile(output);
  }

  /** Every task gets all the titles, so the scores are written by the task that reads them. */
  public static void byBroadcast(RddSession session, String folder, String output) {
    Broadcast<Map<Integer, String>> titles =
        session.broadcast(new HashMap<>(titles(session, folder).collectAsMap()));
    scores(session, folder)
        .flatMap(
            score -> {
              String title = titles.value().get(score._1);
              return title == null
                  ? Collections.emptyIterator()
                  : List.of(line(score._1, title, score._2)).iterator();
            })
        .saveAsTextFile(output);
  }

  /** From {@code movieId,title,genres}. Only a title can hold a comma, and it keeps its quotes. */
  private static PairRdd<Integer, String> titles(RddSession session, String folder) {
    return byMovie(session, folder + "/movies.csv")
        .mapValues(rest -> rest.substring(0, rest.lastIndexOf(',')));
  }

  /** From {@code movieId,tagId,relevance}. */
  private static PairRdd<Integer, String> scores(RddSession session, String folder) {
    return byMovie(session, folder + "/genome-scores.csv");
  }

  /** The rest of each line but the header, by the movie with which it starts. */
  private static PairRdd<Integer, String> byMovie(RddSession session, String file) {
    return session
        .textFile(file)
        .filter(line -> !line.startsWith("movieId,"))
        .mapToPair(
            line -> {
              int comma = line.indexOf(',');
              return new Pair<>(Integer.parseInt(line, 0, comma, 10), line.substring(comma + 1));
            });
  }

  private static String line(int movie, String title, String score) {
    return movie + "," + title + "," + score;
  }
}
