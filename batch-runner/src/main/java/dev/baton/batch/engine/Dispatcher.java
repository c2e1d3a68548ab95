package dev.baton.batch.engine;

import dev.baton.batch.JobSource;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Identities;
import dev.baton.batch.journal.JobLog;
import dev.baton.batch.output.Output;
import dev.baton.batch.placement.Backlog;
import dev.baton.batch.placement.Demand;
import dev.baton.batch.placement.Placer;
import dev.baton.batch.process.Daemons;
import dev.baton.batch.process.Outcome.State;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.ResourceManager.Subscription;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs on this machine. Each running job has a thread, which starts the next job itself when
 * its own has ended, so that no hand-over stands between two jobs. Nothing is printed or recorded
 * under this object's lock: a full pipe must not keep the run from stopping.
 */
public final class Dispatcher {
  /** How many jobs of a list are read before they are needed. */
  private static final int READ_AHEAD = 1024;

  /** A progress bar can estimate only once the end of the list has been seen. */
  private static final int READ_AHEAD_FOR_PROGRESS = 50_000;

  /** Blocks of input take much more room than commands. */
  private static final int READ_AHEAD_OF_BLOCKS = 2;

  /** How soon a run that waits for other runners looks again. */
  private static final long RECHECK_NANOS = 20_000_000;

  private final Run run;
  private final Site site;
  private final Output output;
  private final Workshop workshop;

  private final ExecutorService threads =
      Executors.newCachedThreadPool(task -> Daemons.create("baton-job", task));
  private final CompletableFuture<Boolean> over = new CompletableFuture<>();

  // Guarded by this.
  private final Placer placer;
  private final Backlog<Ticket> backlog;
  private final Sharing sharing;
  private final Throttle throttle;
  private final Dependencies dependencies = new Dependencies();
  private final Set<Execution> running = new LinkedHashSet<>();
  private int readAhead;
  private boolean recheckPending;
  private boolean reading = true;
  private boolean draining;
  private @Nullable Throwable error;

  public Dispatcher(Run run, Site site, Output output, @Nullable JobLog log) {
    this.run = run;
    this.site = site;
    this.output = output;
    readAhead = run.options.progress() ? READ_AHEAD_FOR_PROGRESS : READ_AHEAD;
    workshop = new Workshop(run, site, output, new Recorder(run, log));
    placer = site.newPlacer();
    backlog = new Backlog<>(placer);
    throttle = new Throttle(run.options);
    sharing = new Sharing(run, site, placer, backlog, running);
  }

  /** Runs the jobs of a graph, and returns when none is running or can start. */
  public void run(List<Ticket> tickets) {
    await(
        () -> {
          // A missing bash is refused before any job starts.
          if (tickets.stream().anyMatch(ticket -> ticket.job().callable() == null)) {
            workshop.bash();
          }
          tickets.forEach(this::admit);
          endInput();
        });
  }

  /** Runs jobs as {@code source} gives them, until it gives null. */
  public void run(Supplier<@Nullable Ticket> source) {
    await(() -> Daemons.start("baton-input", () -> read(source)));
  }

  private void await(Runnable begin) {
    try (workshop) {
      CompletableFuture<?> unused = run.stop.thenRun(this::stop);
      workshop.recorder.count();
      begin.run();
      run.await(over, this::tick);
      report();
      try {
        output.finish();
      } catch (RuntimeException e) {
        abort(e);
      }
      workshop.recorder.finish();
    } finally {
      threads.shutdown();
      synchronized (this) {
        draining = true;
        sharing.close();
      }
    }
    synchronized (this) {
      if (error instanceof RuntimeException exception) {
        throw exception;
      } else if (error != null) {
        throw new IllegalStateException("the run was given up", error);
      }
    }
  }

  private void tick() {
    try {
      workshop.recorder.tick();
      watchHost();
      report();
    } catch (RuntimeException e) {
      abort(e);
    }
  }

  private void watchHost() {
    boolean due;
    synchronized (this) {
      due = sharing.isTimeToMeasure();
    }
    boolean sampled = (due || workshop.recorder.isRecording()) && workshop.meter.sample();
    List<Execution> crowded;
    List<Execution> jobs;
    synchronized (this) {
      crowded = due && sampled ? sharing.measure() : List.of();
      jobs = List.copyOf(running);
      launch(false);
    }
    crowded.forEach(Execution::unpin);
    // The youngest has the least to lose. A job that runs alone would only start again.
    if (jobs.size() > 1
        && throttle.isOutOfMemory()
        && jobs.stream().noneMatch(Execution::isEnding)) {
      jobs.get(jobs.size() - 1).evict();
    }
  }

  private void report() {
    String news;
    synchronized (this) {
      news = sharing.news();
    }
    if (news != null) {
      run.warnOnce(news);
    }
  }

  private void read(Supplier<@Nullable Ticket> source) {
    // A percentage is of all the jobs, so they have to be counted before the first one starts.
    boolean countsFirst =
        run.options.halt().percent() && run.tally.progress().total() == JobSource.UNKNOWN_SIZE;
    try {
      Ticket first = source.get();
      workshop.recorder.count();
      for (Ticket ticket = first; ticket != null; ticket = source.get()) {
        admit(ticket);
        if (!countsFirst && !launchAndAwaitRoom()) {
          return;
        }
      }
      run.tally.inputEnded();
      workshop.recorder.count();
    } catch (InterruptedException | RuntimeException | Error e) {
      // The jobs before the fault still run, so what happens does not depend on timing.
      remember(e);
    } finally {
      endInput();
    }
  }

  private synchronized void endInput() {
    reading = false;
    launch(false);
  }

  private synchronized boolean launchAndAwaitRoom() throws InterruptedException {
    if (!placer.isFull()) {
      launch(false);
    }
    if (backlog.size() >= readAhead) {
      while (!draining && backlog.size() > readAhead / 2) {
        wait();
      }
    }
    return !draining;
  }

  private void admit(Ticket ticket) {
    Demand demand = site.demand(ticket.job());
    run.tally.admitted(1);
    output.expect(ticket.sequence());
    synchronized (this) {
      readAhead = ticket.job().feed() != null ? READ_AHEAD_OF_BLOCKS : readAhead;
      sharing.expect(demand);
      if (!dependencies.hold(ticket)) {
        backlog.add(ticket, demand);
      }
    }
  }

  /**
   * Starts whatever fits, and notices the end of the run. The caller holds the lock.
   *
   * @param keepFirst whether the first job is returned for the caller to perform
   */
  private @Nullable Execution launch(boolean keepFirst) {
    List<Execution> started = new ArrayList<>();
    if (!over.isDone() && sharing.decide(() -> place(started))) {
      recheckAfter(RECHECK_NANOS);
    }
    Execution first = keepFirst && !started.isEmpty() ? started.remove(0) : null;
    started.forEach(this::handOver);
    if (running.isEmpty() && (draining || (!reading && backlog.size() == 0))) {
      over.complete(true);
    }
    return first;
  }

  /** Gives places to jobs, and returns whether it is only for want of one that it has stopped. */
  private boolean place(List<Execution> started) {
    while (!draining && backlog.size() > 0 && (running.isEmpty() || !output.isCongested())) {
      long wait = placer.isFull() ? 0 : throttle.nanosToWait();
      if (wait > 0) {
        recheckAfter(wait);
        break;
      }
      Backlog.Start<Ticket> start = backlog.poll();
      if (start == null) {
        return true;
      } else if (backlog.size() == readAhead / 2) {
        notifyAll();
      }
      throttle.started();
      Execution execution = new Execution(run, site, workshop, start.job(), start.placement());
      running.add(execution);
      started.add(execution);
    }
    return false;
  }

  private void recheckAfter(long nanos) {
    if (!recheckPending) {
      recheckPending = true;
      Future<?> unused = workshop.after(nanos, this::recheck);
    }
  }

  private synchronized void recheck() {
    recheckPending = false;
    launch(false);
  }

  private void handOver(Execution execution) {
    try {
      threads.execute(() -> work(execution));
    } catch (OutOfMemoryError e) {
      running.remove(execution);
      abort(e);
    }
  }

  private void work(Execution first) {
    for (Execution execution = first; execution != null; ) {
      List<Ticket> ready = List.of();
      boolean evicted = false;
      List<Subscription> claims = claimCores(execution);
      try {
        Execution.Result result = execution.perform(this::abort);
        evicted = result.attempt().state() == State.RETRIED;
        if (evicted) {
          run.warnOnce("memory is short, so the youngest jobs are ended, and run again later");
        } else {
          ready = settle(execution.ticket, result);
        }
      } catch (RuntimeException | Error e) {
        abort(e);
      } finally {
        claims.forEach(Subscription::close);
      }
      synchronized (this) {
        running.remove(execution);
        backlog.release(execution.placement);
        sharing.count(execution);
        if (evicted) {
          backlog.putBack(execution.nextTicket(), execution.placement.demand());
        }
        for (Ticket ticket : ready) {
          backlog.add(ticket, site.demand(ticket.job()));
        }
        execution = launch(true);
      }
    }
  }

  /** The JVM's schedulers leave a core free for each CPU of a process. A Callable has its own. */
  private static List<Subscription> claimCores(Execution execution) {
    List<Subscription> claims = new ArrayList<>();
    while (execution.ticket.job().callable() == null
        && claims.size() < execution.placement.cpus().size()) {
      claims.add(ResourceManager.shared().subscribeCurrentThread());
    }
    return claims;
  }

  /** Counts, prints and records a job, and returns the jobs that it has made ready. */
  private List<Ticket> settle(Ticket ticket, Execution.Result result) {
    Attempt attempt = result.attempt();
    ticket.job().releaseFeed();
    boolean halts = run.tally.ended(attempt);
    if (halts) {
      drain(run.options.halt().now());
    }
    if (attempt.state() == State.STOPPED) {
      // Half a job's output would pass for all of it, and come again when the run is resumed.
      result.capture().dropOut();
    }
    output.deliver(
        ticket.sequence(),
        result.capture(),
        () -> {
          workshop.recorder.ended(attempt);
          run.announce(attempt, halts);
        });
    if (attempt.state().isFailure()) {
      skipDependants(ticket);
    }
    synchronized (this) {
      return attempt.state() == State.SUCCEEDED
          ? dependencies.succeeded(ticket.id(), () -> Identities.stamp(run.id, ticket.id()))
          : List.of();
    }
  }

  private void skipDependants(Ticket failed) {
    List<Ticket> dependants;
    synchronized (this) {
      dependants = dependencies.failed(failed.id());
    }
    for (Ticket dependant : dependants) {
      run.tally.skipped(dependant.job().title(), failed.job().title());
      output.withdraw(dependant.sequence());
    }
  }

  private void stop() {
    drain(true);
  }

  /** Starts no more jobs, and perhaps ends the running ones. */
  public void drain(boolean endsJobs) {
    List<Execution> toEnd;
    synchronized (this) {
      draining = true;
      toEnd = endsJobs ? List.copyOf(running) : List.of();
      notifyAll();
      launch(false);
    }
    toEnd.forEach(Execution::stop);
  }

  private void abort(Throwable cause) {
    remember(cause);
    stop();
  }

  private synchronized void remember(Throwable cause) {
    if (error == null) {
      error = cause;
    }
  }
}
