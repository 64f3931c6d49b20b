package quern.spark;

import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import quern.Quern;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** Opens sessions on a {@link SparkContext} that the program has made, and goes on owning. */
public final class QuernOnSpark {
  private QuernOnSpark() {}

  /** A builder of sessions whose jobs run on {@code context}. */
  public static Quern.Builder builder(SparkContext context) {
    if (context.isStopped()) {
      throw new QuernException(ErrorCode.ALREADY_CLOSED, "The SparkContext has been stopped");
    }
    // A JVM has one live context at most, so its master identifies it.
    return Quern.builder().config("master", context.master());
  }

  public static Quern.Builder builder(JavaSparkContext context) {
    return builder(context.sc());
  }
}
