package quern.examples;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;

/** Writes made-up input for the examples, the same for the same size. */
public final class SampleData {
  /** As many as MovieLens scores each movie for. */
  private static final int TAGS = 1_128;

  /** About one movie in five has scores. */
  private static final int MOVIES_FOR_EACH_SCORED = 5;

  private static final int VOCABULARY = 500_000;
  private static final List<String> GENRES = List.of("Drama", "Comedy|Romance", "Action|Sci-Fi");

  private SampleData() {}

  /** About {@code bytes} of lines of words, whose frequencies follow Zipf's law. */
  public static void text(Path file, long bytes) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    String[] words = new String[VOCABULARY];
    try (Writer out = Files.newBufferedWriter(file)) {
      for (long written = 0; written < bytes; ) {
        int rank = (int) Math.pow(VOCABULARY, random.nextDouble());
        if (words[rank] == null) {
          words[rank] = word(random, 2 + (int) Math.log10(rank) + random.nextInt(4));
        }
        out.append(words[rank]).append(random.nextInt(12) == 0 ? '\n' : ' ');
        written += words[rank].length() + 1;
      }
    }
  }

  /** {@code movies.csv} and about {@code bytes} of {@code genome-scores.csv}, as in MovieLens. */
  public static void movieLens(Path folder, long bytes) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    try (Writer movies = Files.newBufferedWriter(folder.resolve("movies.csv"));
        Writer scores = Files.newBufferedWriter(folder.resolve("genome-scores.csv"))) {
      movies.write("movieId,title,genres\n");
      scores.write("movieId,tagId,relevance\n");
      long written = 0;
      for (int movie = 1; written < bytes; movie += 1 + random.nextInt(3)) {
        movies.write(movie + "," + title(random) + "," + GENRES.get(movie % GENRES.size()) + "\n");
        if (random.nextInt(MOVIES_FOR_EACH_SCORED) == 0) {
          written += writeScores(movie, random, scores);
        }
      }
    }
  }

  private static long writeScores(int movie, SplittableRandom random, Writer out)
      throws IOException {
    long written = 0;
    for (int tag = 1; tag <= TAGS; tag++) {
      // The real scores are such differences too, and so have up to 17 digits.
      double relevance = 1 - random.nextInt(3_996) / 4_000.0;
      String line = movie + "," + tag + "," + relevance + "\n";
      out.write(line);
      written += line.length();
    }
    return written;
  }

  private static String title(SplittableRandom random) {
    String name = word(random, 3 + random.nextInt(6)) + " " + word(random, 3 + random.nextInt(6));
    String year = " (" + random.nextInt(1920, 2020) + ")";
    return random.nextInt(5) == 0 ? "\"" + name + ", The" + year + "\"" : name + year;
  }

  private static String word(SplittableRandom random, int length) {
    return new String(random.ints(length, 'a', 'z' + 1).toArray(), 0, length);
  }
}
