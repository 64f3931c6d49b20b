package quern.ui;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quern.rdd.JobInfo;
import quern.rdd.SchedulerEvent;

/** Files the events of one context, within which job ids are unique, under their activities. */
final class JobListener implements Consumer<SchedulerEvent> {
  private final History history;
  private final Map<Integer, Job> jobs = new ConcurrentHashMap<>();

  /** A job that {@code standsAlone} is all of its activity; any other is part of a query. */
  private record Job(Activity activity, boolean standsAlone, Map<Integer, StageRecord> stages) {}

  JobListener(History history) {
    this.history = history;
  }

  @Override
  public void accept(SchedulerEvent event) {
    if (event instanceof SchedulerEvent.JobStarted started) {
      begin(started);
    }
    // The page may have opened in the middle of a job.
    Job job = jobs.get(event.jobId());
    if (job == null) {
      return;
    }
    if (event instanceof SchedulerEvent.StageStarted stage) {
      job.stages().put(stage.stageId(), job.activity().startStage(stage));
    } else if (event instanceof SchedulerEvent.TaskStarted task) {
      stageOf(job, task.task()).ifPresent(stage -> stage.taskStarted(task));
    } else if (event instanceof SchedulerEvent.TaskEnded task) {
      stageOf(job, task.task()).ifPresent(stage -> job.activity().taskEnded(stage, task));
    } else if (event instanceof SchedulerEvent.StageEnded stage) {
      job.stages().remove(stage.stageId());
    } else if (event instanceof SchedulerEvent.JobEnded end) {
      jobs.remove(end.jobId());
      if (job.standsAlone()) {
        history.end(job.activity(), end.failure());
      }
    }
  }

  private void begin(SchedulerEvent.JobStarted job) {
    QueryTrace query = history.queryOf(job.info().cancellation());
    Activity ofQuery = query == null ? null : query.activity();
    Activity activity = ofQuery == null ? history.begin(label(job), Clock.millis()) : ofQuery;
    activity.startJob(job.rdd());
    jobs.put(job.jobId(), new Job(activity, ofQuery == null, new ConcurrentHashMap<>()));
  }

  private static Optional<StageRecord> stageOf(Job job, SchedulerEvent.TaskInfo task) {
    return Optional.ofNullable(job.stages().get(task.stageId()));
  }

  private static Activity.Label label(SchedulerEvent.JobStarted job) {
    JobInfo info = job.info();
    String origin =
        Stream.of(info.group(), info.description(), info.callSite().toString())
            .filter(part -> part != null && !part.isEmpty())
            .collect(Collectors.joining(" · "));
    return new Activity.Label(
        "RDD job",
        null,
        origin.isEmpty() ? "Job " + job.jobId() : Text.PLAIN.line(origin),
        Text.PLAIN);
  }
}
