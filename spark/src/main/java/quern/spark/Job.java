package quern.spark;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.Cancellation;
import quern.rdd.CloseableIterator;
import quern.rdd.JobInfo;
import quern.rdd.Rdd;
import quern.rdd.SchedulerEvent;
import quern.rdd.ShuffleStatistics;
import scala.concurrent.ExecutionContext;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;
import scala.util.Failure;

/** One job of Quern's: one Spark job, or several if its result is read a part at a time. */
final class Job implements AutoCloseable {
  /** Thrown on cancelling and by the first failure that is not retried. */
  final Cancellation stop = new Cancellation();

  private final int id;
  private final JobInfo info;
  private final Application application;
  private final Consumer<SchedulerEvent> events;
  private final Stage stage;
  private final Map<Integer, Stage> stagesByRdd = new HashMap<>();
  private final Deque<Runnable> cleanUps = new ArrayDeque<>();
  private volatile @Nullable QuernException failure;

  /** Gathers a task's records. Spark's closure cleaner cannot read a Java lambda. */
  private static final class Gather
      extends AbstractFunction1<scala.collection.Iterator<Object>, byte[][]>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public byte[][] apply(scala.collection.Iterator<Object> records) {
      return CloseableIterator.<Object>of(CollectionConverters.asJava(records))
          .toList()
          .toArray(byte[][]::new);
    }
  }

  Job(int id, JobInfo info, Stage stage, Application application, Consumer<SchedulerEvent> events) {
    this.id = id;
    this.info = info;
    this.stage = stage;
    this.application = application;
    this.events = events;
    Deque<Stage> pending = new ArrayDeque<>(List.of(stage));
    while (!pending.isEmpty()) {
      Stage next = pending.pop();
      if (stagesByRdd.put(next.rdd.id(), next) == null) {
        pending.addAll(next.parents);
      }
    }
  }

  void start(Rdd<?> rdd) {
    events.accept(new SchedulerEvent.JobStarted(id, rdd, info));
    onClose(
        () -> {
          try {
            events.accept(new SchedulerEvent.JobEnded(id, failure));
          } finally {
            // The stages hold their lineage weakly, and with it the broadcasts that tasks read.
            Reference.reachabilityFence(rdd);
          }
        });
    onClose(stop.onCancel(reason -> failure = reason)::close);
    onClose(info.cancellation().onCancel(stop::cancel)::close);
  }

  synchronized void onClose(Runnable action) {
    cleanUps.push(action);
  }

  /** The records of each of these partitions, which are distinct. */
  List<List<byte[]>> results(List<Integer> partitions) {
    byte[][][] results = new byte[partitions.size()][][];
    if (!partitions.isEmpty()) {
      run(
          () ->
              application
                  .spark()
                  .submitJob(
                      stage.rdd,
                      new Gather(),
                      Scala.<Object>seq(partitions),
                      (index, records) -> {
                        results[(Integer) index] = records;
                        return BoxedUnit.UNIT;
                      },
                      () -> BoxedUnit.UNIT));
    }
    return Stream.of(results).map(records -> List.of(records)).toList();
  }

  ShuffleStatistics writeShuffle() {
    if (stage.rdd.getNumPartitions() > 0) {
      run(() -> application.spark().submitMapStage(requireNonNull(stage.shuffle)));
    }
    return stage.statistics();
  }

  /** Waits for a Spark job that is running, so the caller first throws {@link #stop}. */
  @Override
  public synchronized void close() {
    while (!cleanUps.isEmpty()) {
      cleanUps.pop().run();
    }
  }

  private synchronized void run(Supplier<SimpleFutureAction<?>> submission) {
    stop.check();
    application.checkLive();
    SparkContext spark = application.spark();
    Monitor monitor = new Monitor(id, stagesByRdd, events, stop);
    spark.addSparkListener(monitor);
    try {
      SimpleFutureAction<?> action = submit(submission, monitor);
      Throwable thrown = await(action);
      if (!spark.isStopped()) {
        monitor.awaitQuiet();
      }
      stagesByRdd.values().forEach(Stage::takeReports);
      if (thrown != null) {
        stop.cancel(describe(thrown));
      }
      stop.check();
    } finally {
      spark.removeSparkListener(monitor);
    }
  }

  /** Spark takes a job's labels from its thread, whose own are left as they were. */
  private SimpleFutureAction<?> submit(
      Supplier<SimpleFutureAction<?>> submission, Monitor monitor) {
    SparkContext spark = application.spark();
    Properties before = spark.getLocalProperties();
    spark.setLocalProperties((Properties) before.clone());
    try {
      if (info.group() != null) {
        spark.setJobGroup(info.group(), info.description(), true);
      }
      spark.setInterruptOnCancel(true);
      spark.setLocalProperty(Monitor.PROPERTY, monitor.tag);
      String site = info.callSite().toString();
      spark.setCallSite(site.isEmpty() ? stage.rdd.name() : site);
      return submission.get();
    } finally {
      spark.setLocalProperties(before);
    }
  }

  /** Why the Spark job failed, if it did. An interrupt cancels it. */
  private @Nullable Throwable await(SimpleFutureAction<?> action) {
    Semaphore done = new Semaphore(0);
    action.onComplete(
        result -> {
          done.release();
          return BoxedUnit.UNIT;
        },
        ExecutionContext.fromExecutor(Runnable::run));
    try (Cancellation.Registration canceller = stop.onCancel(reason -> action.cancel())) {
      try {
        done.acquire();
      } catch (InterruptedException e) {
        stop.cancel(new QuernException(ErrorCode.CANCELLED, "The query was interrupted"));
        done.acquireUninterruptibly();
        Thread.currentThread().interrupt();
      }
    }
    return action.value().get() instanceof Failure<?> failed ? failed.exception() : null;
  }

  private static QuernException describe(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof QuernException known) {
        return known;
      }
    }
    String summary = String.valueOf(thrown.getMessage()).lines().findFirst().orElse("");
    boolean cancelled =
        thrown instanceof SparkException spark
            && "SPARK_JOB_CANCELLED".equals(spark.getCondition());
    return new QuernException(
        cancelled ? ErrorCode.CANCELLED : ErrorCode.TASK_FAILED,
        "Spark gave up the job: " + summary,
        thrown);
  }
}
