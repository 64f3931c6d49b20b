package quern.examples;

import java.util.Arrays;
import quern.Quern;
import quern.rdd.Pair;
import quern.rdd.RddSession;

/** Counts how often each word of some text occurs. Arguments: the text, and a new folder. */
public final class WordCount {
  private WordCount() {}

  public static void main(String[] args) {
    try (Quern quern = Quern.builder().open()) {
      run(quern, args[0], args[1]);
    }
  }

  /** Writes a line {@code (word,count)} for each word. */
  public static void run(RddSession session, String text, String output) {
    session
        .textFile(text)
        .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
        .filter(word -> !word.isEmpty())
        .mapToPair(word -> new Pair<>(word, 1))
        .reduceByKey(Integer::sum)
        .saveAsTextFile(output);
  }
}
