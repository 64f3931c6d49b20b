package quern.examples;

import quern.DataFrame;
import quern.Quern;

/**
 * {@link MovieLensJoin} as a DataFrame, for which the planner picks the broadcast. Arguments: a
 * folder with MovieLens's {@code movies.csv} and {@code genome-scores.csv}, and a new folder.
 */
public final class MovieLensFrames {
  private MovieLensFrames() {}

  public static void main(String[] args) {
    try (Quern quern = Quern.builder().open()) {
      titledScores(quern, args[0]).write().csv(args[1]);
    }
  }

  /** Each tag score, with its movie's title. */
  public static DataFrame titledScores(Quern quern, String folder) {
    DataFrame movies =
        read(quern, folder + "/movies.csv", "movieId INT, title STRING, genres STRING");
    DataFrame scores =
        read(quern, folder + "/genome-scores.csv", "movieId INT, tagId INT, relevance DOUBLE");
    return scores.join(movies, "movieId").select("movieId", "title", "tagId", "relevance");
  }

  private static DataFrame read(Quern quern, String file, String columns) {
    return quern.read().option("header", true).schema(columns).csv(file);
  }
}
