package dev.baton.batch.slurm;

import dev.baton.batch.BatchException;
import dev.baton.batch.BatchOptions;
import dev.baton.batch.engine.Dependencies;
import dev.baton.batch.engine.Run;
import dev.baton.batch.engine.Tally;
import dev.baton.batch.engine.Ticket;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.JobLog;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.output.Console;
import dev.baton.batch.spec.Halt;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.system.Bytes;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.template.LateValue;
import dev.baton.batch.units.Quantities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/**
 * Runs jobs as Slurm arrays, one for each stage, and waits for them. To spare the controller, it
 * asks about one array at a time, at first each second and later every 15.
 */
public final class SlurmRun {
  private static final long SHORTEST_PAUSE_MILLIS = 1000;
  private static final long LONGEST_PAUSE_MILLIS = 15_000;
  private static final int MOST_FAILED_QUERIES = 20;

  private final Run run;
  private final JobLog log;

  public SlurmRun(Run run, JobLog log) {
    this.run = run;
    this.log = log;
  }

  /** Throws if a job cannot be sent to another machine. */
  public static void refuseUnsuitable(JobSpec job) {
    if (job.callable() != null) {
      throw job.refusal("is a Callable, which cannot be sent to Slurm");
    } else if (job.node() != JobSpec.ANY_NODE) {
      throw job.refusal("names a NUMA node, but under --slurm it is Slurm that picks the CPUs");
    }
    for (String option : job.sbatchOptions()) {
      if (SbatchGuard.isOwn(option)) {
        throw job.refusal(
            "cannot set sbatch's " + option + ", because Baton needs to set it itself");
      }
    }
  }

  /** A log for a run that names none. The shards must see it, so it is in the current folder. */
  public static Path ownLog(Run run) {
    return Path.of("baton-%08x.log".formatted((int) run.id));
  }

  /** Deletes that log, unless it is needed to finish the run. */
  public static void disposeOfOwnLog(Run run, Path log) {
    Tally.Progress progress = run.tally.progress();
    boolean unfinished = progress.done() > 0 && progress.done() < progress.total();
    if (unfinished || !Submission.leftBeside(log).isEmpty()) {
      run.console.note("to finish this run, add --joblog " + log + " --resume");
      return;
    }
    try {
      Files.deleteIfExists(log);
      Files.deleteIfExists(Journal.beside(log));
    } catch (IOException e) {
      throw new BatchException("delete " + log, e);
    }
  }

  /** Prints the stages and shards that a run would have. */
  public static void show(Run run, List<Partition.Stage> stages) {
    for (int stage = 0; stage < stages.size(); stage++) {
      List<String> request = Slurm.request(stages.get(stage), run.options);
      run.console.println(
          "# stage " + (stage + 1) + ": sbatch " + Console.printable(String.join(" ", request)));
      List<List<Ticket>> shards = stages.get(stage).shards();
      for (int shard = 0; shard < shards.size(); shard++) {
        for (Ticket ticket : shards.get(shard)) {
          String name = ticket.job().name().isEmpty() ? "" : " " + ticket.job().name();
          run.console.println(
              "# job %d%s: shard %d-%d; runs because %s\n%s"
                  .formatted(
                      ticket.sequence(),
                      Console.printable(name),
                      stage + 1,
                      shard,
                      Console.printable(ticket.reason()),
                      LateValue.show(ticket.job().command())));
        }
      }
    }
  }

  /** Cancels and forgets the arrays that a killed runner left. */
  public void discardEarlier() {
    for (Submission earlier : Submission.leftBeside(log.path())) {
      run.console.note("cancelling " + earlier.jobName() + ", which an earlier runner submitted");
      Slurm.cancel(earlier);
      await(earlier, List.of(), 0);
      earlier.delete();
    }
  }

  /** Waits for the arrays that a killed runner left, and takes over their results. */
  public void rejoinEarlier() {
    for (Submission earlier : Submission.leftBeside(log.path())) {
      run.console.note("rejoining " + earlier.jobName() + ", which an earlier runner submitted");
      await(earlier, List.of(), 0);
      Collection<Attempt> attempts = Merge.of(run, log, earlier).values();
      if (run.options.logMode() == BatchOptions.LogMode.RESUME) {
        run.tally.rejoinedFailures(attempts.stream().filter(a -> a.state().isFailure()).count());
      }
    }
  }

  /** Submits the jobs, waits, and merges what the shards did into the log. */
  public void run(List<Ticket> tickets) {
    SbatchGuard.check(run.options.sbatchOptions(), System.getenv());
    tickets.forEach(ticket -> refuseUnsuitable(ticket.job()));
    run.tally.admitted(tickets.size());
    run.tally.inputEnded();
    run.recordCounts(log, false);
    if (tickets.isEmpty()) {
      return;
    }
    Submission submission = Submission.beside(log.path(), run.id);
    List<Partition.Stage> stages = Partition.of(tickets, run.options.shards());
    List<String> arrays = new ArrayList<>();
    try {
      submit(submission, stages, arrays);
    } catch (BatchException e) {
      withdraw(submission, arrays);
      throw e;
    }
    await(submission, arrays, tickets.size());
    count(tickets, Merge.of(run, log, submission));
  }

  /** Gives up after a refusal. If Slurm cannot be asked what it took, the next run will ask. */
  private void withdraw(Submission submission, List<String> arrays) {
    try {
      Slurm.cancel(submission);
      await(submission, arrays, 0);
    } catch (BatchException e) {
      if (!arrays.isEmpty()) {
        return;
      }
    }
    if (Files.exists(submission.folder())) {
      Merge.of(run, log, submission);
    }
  }

  private void submit(Submission submission, List<Partition.Stage> stages, List<String> arrays) {

    if (submission.folder().toString().contains("\\")) {
      throw new BatchException("Slurm cannot write to a path with a backslash: " + log.path());
    }
    List<String> before = List.of();
    int levelStart = 0;
    for (int stage = 1; stage <= stages.size() && !run.stop.isDone(); stage++) {
      if (stages.get(stage - 1).level() != stages.get(levelStart).level()) {
        before = List.copyOf(arrays.subList(levelStart, arrays.size()));
        levelStart = arrays.size();
      }
      List<String> options = Slurm.request(stages.get(stage - 1), run.options);
      options.add("--job-name=" + submission.jobName());
      String messages =
          FileNames.text(submission.folder()).replace("%", "%%") + "/" + stage + "-%a.txt";
      options.add("--output=" + messages);
      options.add("--error=" + messages);
      options.add("--open-mode=append");
      if (!before.isEmpty()) {
        // Not afterok: a failed chain must not hold up the others. Shards check for themselves.
        options.add("--dependency=afterany:" + String.join(":", before));
      }
      arrays.add(
          Slurm.submit(submission, options, write(submission, stage, stages.get(stage - 1))));
    }
    if (run.options.progress()) {
      run.console.note("submitted " + submission.jobName() + " as " + String.join(", ", arrays));
    }
  }

  /** Writes a stage's manifests and script, and returns the script. */
  private Path write(Submission submission, int number, Partition.Stage stage) {
    try {
      Files.createDirectories(submission.outputs());
      for (int shard = 0; shard < stage.shards().size(); shard++) {
        new Manifest(run.options, run.directory, stage.shards().get(shard))
            .write(submission.manifest(number + "-" + shard));
      }
      return Files.write(
          submission.folder().resolve(number + ".sh"),
          Bytes.encode(Shard.script(submission, number)));
    } catch (IOException e) {
      throw new BatchException("write to " + submission.folder(), e);
    }
  }

  /**
   * Waits until Slurm has none of a submission's jobs. If the run is stopped, cancels them.
   *
   * @param arrays the ids of those that are known
   */
  private void await(Submission submission, List<String> arrays, long total) {
    Queue<String> active = new ArrayDeque<>(arrays);
    long pause = SHORTEST_PAUSE_MILLIS;
    boolean cancelled = false;
    boolean halted = false;
    int failedQueries = 0;
    while (true) {
      try {
        if (run.stop.isDone() && !cancelled) {
          Slurm.cancel(submission);
          cancelled = true;
          pause = SHORTEST_PAUSE_MILLIS;
        }
        if (!halted && submission.isHalted()) {
          Slurm.cancelWaiting(submission);
          halted = true;
        }
        while (!active.isEmpty() && !Slurm.isActive(submission, active.element())) {
          active.remove();
        }
        // The files are deleted next, and a runner may have died before it learnt an array's id.
        if (active.isEmpty() && !active.addAll(Slurm.findActive(submission))) {
          return;
        }
        failedQueries = 0;
      } catch (BatchException e) {
        // A controller that does not answer says nothing about the jobs.
        if (++failedQueries == MOST_FAILED_QUERIES) {
          throw new BatchException(
              e.getMessage() + "; the jobs may still run, and --resume rejoins them");
        }
      }
      if (total > 0) {
        follow(submission, total);
      }
      run.await(run.stop.isDone() ? new CompletableFuture<>() : run.stop, pause);
      pause = Math.min(pause + pause / 8, LONGEST_PAUSE_MILLIS);
    }
  }

  /** Shows the progress of all the shards together, and holds it against the halt rule. */
  private void follow(Submission submission, long total) {
    Halt halt = run.options.halt();
    if (!run.options.progress() && halt.equals(Halt.NEVER)) {
      return;
    }
    Tally.Progress progress = progress(submission, total);
    if (halt.reached(progress.done() - progress.failed(), progress.failed(), total)) {
      submission.halt();
    }
    if (run.options.progress()) {
      run.showProgress(progress);
    }
  }

  private static Tally.Progress progress(Submission submission, long total) {
    Collection<Attempt> attempts = submission.lastAttempts(submission.startedShards()).values();
    return new Tally.Progress(
        attempts.stream().filter(attempt -> attempt.state().isFinished()).count(),
        attempts.stream().filter(attempt -> attempt.state().isFailure()).count(),
        total);
  }

  private void count(List<Ticket> tickets, Map<Long, Attempt> attempts) {
    Dependencies dependencies = new Dependencies();
    tickets.forEach(dependencies::hold);
    long accounted = 0;
    for (Ticket ticket : tickets) {
      Attempt attempt = attempts.get(ticket.id());
      if (attempt != null && attempt.state().isFinished()) {
        run.tally.ended(attempt);
        accounted++;
      }
      if (attempt != null && attempt.state().isFailure()) {
        for (Ticket dependant : dependencies.failed(ticket.id())) {
          run.tally.skipped(dependant.job().title(), ticket.job().title());
          accounted++;
        }
      }
    }
    if (accounted < tickets.size()) {
      run.console.note(
          Quantities.count(tickets.size() - accounted, "job")
              + " did not finish; --resume goes on from here");
    }
  }
}
