package dev.baton.batch.engine;

import dev.baton.batch.JobSource;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Identities;
import dev.baton.batch.journal.JobLog;
import dev.baton.batch.output.Output;
import dev.baton.batch.placement.Backlog;
import dev.baton.batch.placement.Demand;
import dev.baton.batch.process.Daemons;
import dev.baton.batch.process.Outcome.State;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.ResourceManager.Subscription;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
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

  private final Run run;
  private final Site site;
  private final Output output;
  private final Workshop workshop;
  private final int readAhead;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(task -> Daemons.create("baton-job", task));
  private final CompletableFuture<Boolean> over = new CompletableFuture<>();

  // Guarded by this.
  private final Backlog<Ticket> backlog;
  private final Dependencies dependencies = new Dependencies();
  private final Set<Execution> running = new HashSet<>();
  private boolean reading = true;
  private boolean draining;
  private @Nullable Throwable error;

  public Dispatcher(Run run, Site site, Output output, @Nullable JobLog log) {
    this.run = run;
    this.site = site;
    this.output = output;
    readAhead = run.options.progress() ? READ_AHEAD_FOR_PROGRESS : READ_AHEAD;
    workshop = new Workshop(run, site, output, new Recorder(run, log));
    backlog = new Backlog<>(site.newPlacer());
  }

  /** Runs the jobs of a graph, and returns when none is running or can start. */
  public void run(List<Ticket> tickets) {
    await(
        () -> {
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
      try {
        output.finish();
      } catch (RuntimeException e) {
        abort(e);
      }
      workshop.recorder.finish();
    } finally {
      threads.shutdown();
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
      if (workshop.recorder.isRecording()) {
        workshop.recorder.tick();
        workshop.meter.sample();
      }
    } catch (RuntimeException e) {
      abort(e);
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
    launch(false);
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
    Execution first = null;
    while (!draining && (running.isEmpty() || !output.isCongested())) {
      Backlog.Start<Ticket> start = backlog.poll();
      if (start == null) {
        break;
      }
      if (backlog.size() == readAhead / 2) {
        notifyAll();
      }
      Execution execution = new Execution(run, workshop, start.job(), start.placement());
      running.add(execution);
      if (keepFirst && first == null) {
        first = execution;
      } else {
        handOver(execution);
      }
    }
    if (running.isEmpty() && (draining || !reading)) {
      over.complete(true);
    }
    return first;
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
      List<Subscription> claims = claimCores(execution);
      try {
        ready = settle(execution.ticket, execution.perform(this::abort));
      } catch (RuntimeException | Error e) {
        abort(e);
      } finally {
        claims.forEach(Subscription::close);
      }
      synchronized (this) {
        running.remove(execution);
        backlog.release(execution.placement);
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
