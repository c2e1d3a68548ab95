package dev.baton.batch.engine;

import dev.baton.batch.BatchResult;
import dev.baton.batch.files.Disk;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.JobLog;
import dev.baton.batch.output.Console;
import dev.baton.batch.process.Daemons;
import dev.baton.batch.process.Terminator;
import dev.baton.batch.spec.Settings;
import dev.baton.batch.units.Quantities;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** What the parts of one run share, and the way to stop them. */
public final class Run implements AutoCloseable {
  private static final long TICK_MILLIS = 200;

  /** Beyond the jobs' grace. It is used up only if the run is stuck, as on a full pipe. */
  private static final long SHUTDOWN_PATIENCE_MILLIS = 15_000;

  public final long id = ThreadLocalRandom.current().nextLong() ^ System.nanoTime();
  public final Settings options;

  /** What the jobs' paths are relative to. */
  public final Path directory;

  public final Disk disk;
  public final Console console;
  public final Tally tally;
  public final Terminator terminator;

  /** Completes, with {@link System#currentTimeMillis}, when the user stops the run. */
  public final CompletableFuture<Long> stop = new CompletableFuture<>();

  /** A Slurm shard leaves it to the submitting runner to name failures and to count. */
  final boolean isShard;

  private final long start = System.nanoTime();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread shutdownHook = Daemons.create("baton-shutdown", this::stopAndWait);
  private final Set<String> warnings = ConcurrentHashMap.newKeySet();
  private boolean interrupted;

  public Run(Settings options, Path directory) {
    this(options, directory, false);
  }

  public static Run ofShard(Settings options, Path directory) {
    return new Run(options, directory, true);
  }

  private Run(Settings options, Path directory, boolean isShard) {
    this.isShard = isShard;
    disk = new Disk(directory, stop::isDone);
    this.options = options;
    this.directory = directory;
    console = new Console(options.out(), options.err());
    tally = new Tally(options.halt());
    terminator = new Terminator(options.grace());
  }

  /** Makes a JVM that shuts down, as on Ctrl-C or SIGTERM, first stop this run and wait for it. */
  public void stopAtShutdown() {
    Runtime.getRuntime().addShutdownHook(shutdownHook);
  }

  void warnOnce(String message) {
    if (warnings.add(message)) {
      console.note(message);
    }
  }

  /** Says this once, with its first cause. */
  void warnOnce(String message, Exception cause) {
    if (warnings.add(message)) {
      console.note(message + ": " + cause.getMessage());
    }
  }

  /** Waits for {@code event} and keeps the progress bar fresh. An interrupt stops the run. */
  void await(CompletableFuture<?> event, Runnable onTick) {
    while (!await(event, TICK_MILLIS)) {
      onTick.run();
      if (options.progress()) {
        showProgress(tally.progress());
      }
    }
  }

  /** Notes in the journal how far the run is, for {@code baton status}. */
  public void recordCounts(JobLog log, boolean ended) {
    if (!isShard) {
      log.record(tally.counts(id, ended));
    }
  }

  /** Names a job that has failed, unless the closing summary will say as much. */
  public void announce(Attempt attempt, boolean halts) {
    if (!attempt.state().isFailure() || isShard) {
      return;
    }
    boolean inSummary =
        options.progress() && tally.progress().failed() <= Summary.MOST_NAMED_FAILURES;
    if (halts || !inSummary || !attempt.outcome().detail().isEmpty()) {
      console.note(Summary.failure(attempt.asFailure()) + (halts ? "; halting" : ""));
    }
  }

  /** Returns whether {@code event} happened within the time. An interrupt stops the run. */
  public boolean await(CompletableFuture<?> event, long millis) {
    try {
      event.get(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
      stop.complete(System.currentTimeMillis());
    } catch (TimeoutException | ExecutionException e) {
      // The event itself tells which it was.
    }
    return event.isDone();
  }

  public void showProgress(Tally.Progress progress) {
    console.status(Summary.bar(progress, elapsedMillis()));
  }

  /** Says what there is to say at the end, and returns the result. */
  public BatchResult conclude() throws InterruptedException {
    BatchResult result = tally.result(stop.isDone());
    noteJobsNotRun();
    if (options.progress()) {
      Summary.closing(result, elapsedMillis()).forEach(console::note);
    }
    if (interrupted) {
      throw new InterruptedException("the run was stopped, and its jobs have ended");
    }
    return result;
  }

  /** Tells of the jobs that a failure keeps from running, in this run or an earlier one. */
  public void noteJobsNotRun() {
    tally
        .skipped()
        .forEach(
            (name, cause) -> console.note("skipped " + name + " because " + cause + " failed"));
    long failedBefore = tally.failedBefore();
    if (failedBefore > 0) {
      console.note(
          Quantities.count(failedBefore, "job")
              + " failed in an earlier run; --resume-failed tries again");
    }
  }

  private long elapsedMillis() {
    return (System.nanoTime() - start) / 1_000_000;
  }

  private void stopAndWait() {
    stop.complete(System.currentTimeMillis());
    try {
      closed.await(options.grace().toMillis() + SHUTDOWN_PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    if (options.progress()) {
      console.status("");
    }
    closed.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException e) {
      // The hook is running, and has just been released.
    }
  }
}
