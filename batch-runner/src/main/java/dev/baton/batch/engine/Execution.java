package dev.baton.batch.engine;

import dev.baton.batch.BatchException;
import dev.baton.batch.files.DeclaredFiles;
import dev.baton.batch.files.FileState;
import dev.baton.batch.files.FileState.Role;
import dev.baton.batch.files.Ownership;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Evidence;
import dev.baton.batch.output.Capture;
import dev.baton.batch.placement.Placement;
import dev.baton.batch.process.Outcome;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.process.Spawner;
import dev.baton.batch.process.Usage;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.units.Quantities;
import dev.baton.resource.Affinity;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One job in its place, through all its attempts. */
final class Execution {
  private static final int SIGTERM = 15;
  private static final int CANNOT_EXECUTE = 126;
  private static final Outcome STOPPED = new Outcome(State.STOPPED, -1, SIGTERM, "stopped");

  private static final Outcome EVICTED =
      new Outcome(State.RETRIED, -1, SIGTERM, "ended for lack of memory");

  /** What a shell reports of a process that HUP, INT or TERM has ended. */
  private static final Set<Integer> STOP_STATUSES = Set.of(129, 130, 143);

  private static final long SIGNAL_PATIENCE_MILLIS = 1000;

  /**
   * The last attempt, and its output, which is still to be printed. After an eviction it is {@code
   * RETRIED}.
   */
  record Result(Attempt attempt, Capture capture) {}

  final Ticket ticket;
  final Placement placement;

  private final Run run;
  private final Workshop workshop;
  private final Site site;
  private final JobSpec job;

  // Only the thread that performs the job uses these.
  private Ownership ownership;
  private Usage usage = Usage.NONE;

  // Guarded by this, so that no body starts after a stop, and none is ended after it is over.
  private @Nullable Body body;
  private @Nullable Outcome verdict;
  private @Nullable CompletableFuture<?> ending;
  private boolean stopped;
  private long endedCpuMillis;
  private long countedCpuMillis;

  private volatile boolean ended;

  Execution(Run run, Site site, Workshop workshop, Ticket ticket, Placement placement) {
    this.run = run;
    this.site = site;
    this.workshop = workshop;
    this.ticket = ticket;
    this.placement = placement;
    job = ticket.job();
    ownership = ticket.ownership();
  }

  /**
   * Tries the job until it succeeds or may not be tried again.
   *
   * @param onError told if the run cannot go on; it must stop this execution
   */
  Result perform(Consumer<BatchException> onError) {
    try {
      return attempts(onError);
    } finally {
      ended = true;
    }
  }

  private Result attempts(Consumer<BatchException> onError) {
    int attempts = job.attempts() > 0 ? job.attempts() : run.options.attempts();
    while (true) {
      Invocation invocation = Invocation.of(ticket, placement, site, run.options);
      DeclaredFiles files;
      try {
        files = DeclaredFiles.survey(run.disk, job.inputPaths(), job.outputPaths(), ownership);
      } catch (DeclaredFiles.Fault e) {
        Attempt blocked = begin(invocation, List.of());
        Outcome outcome = run.stop.isDone() ? STOPPED : failure(e).as(State.BLOCKED);
        return new Result(blocked.withOutcome(outcome), workshop.output.nothing());
      }
      Capture capture =
          workshop.output.open(
              ticket.sequence(), job, invocation.command(), invocation.tag(), onError);
      Attempt attempt = attempt(invocation, files, capture, onError);
      boolean evicted = attempt.state() == State.RETRIED;
      if (!evicted && (attempt.state() != State.FAILED || --attempts == 0)) {
        return new Result(attempt, capture);
      }
      capture.drop();
      inherit(Objects.requireNonNull(attempt.evidence().files()));
      workshop.recorder.ended(attempt.withOutcome(attempt.outcome().as(State.RETRIED)));
      if (evicted) {
        return new Result(attempt, capture);
      }
    }
  }

  /** Ends the job and all its processes. It then counts as unfinished. */
  synchronized void stop() {
    stopped = true;
    end(body, STOPPED);
  }

  /** Ends the attempt that is under way, so that the job can run when there is more memory. */
  synchronized void evict() {
    end(body, EVICTED);
  }

  /** The ticket for running the job again after an eviction. */
  Ticket nextTicket() {
    return ticket.with(ownership);
  }

  boolean hasEnded() {
    return ended;
  }

  /** The CPU time that its processes have used since the last call. */
  synchronized long takeCpuMillis() {
    long total =
        endedCpuMillis
            + (body instanceof ProcessBody process
                ? workshop.meter.cpuMillis(process.child().pid())
                : 0);
    long fresh = Math.max(0, total - countedCpuMillis);
    countedCpuMillis += fresh;
    return fresh;
  }

  /** Lets the kernel move its processes, which have to share their CPUs. */
  synchronized void unpin() {
    if (body instanceof ProcessBody process && Affinity.obstacle().isEmpty()) {
      workshop.meter.repin(
          process.child().pid(), site.cpusOf(placement), site.unpinnedCpusOf(placement));
    }
  }

  /** Lets the next attempt set aside what this one has left. */
  private void inherit(List<FileState> files) {
    Map<String, Role> roles = new HashMap<>();
    files.forEach(file -> roles.put(file.path(), file.role()));
    ownership = ownership.with(run.disk, job.outputPaths(), roles::get);
  }

  private Attempt begin(Invocation invocation, List<FileState> claims) {
    return new Attempt(
        ticket.id(),
        run.id,
        ticket.sequence(),
        ticket.lineage(),
        job.name(),
        invocation.command(),
        placement.cpus(),
        System.currentTimeMillis(),
        0,
        Outcome.STARTED,
        0,
        Evidence.of(claims));
  }

  private Attempt attempt(
      Invocation invocation,
      DeclaredFiles files,
      Capture capture,
      Consumer<BatchException> onError) {
    long start = System.nanoTime();
    Attempt started = begin(invocation, files.claims());
    workshop.recorder.started(started, job);
    usage = Usage.NONE;
    Outcome outcome;
    try {
      files.prepare();
      Body running = start(invocation, capture);
      outcome = running == null ? STOPPED : supervise(running, onError);
    } catch (DeclaredFiles.Fault e) {
      outcome = failure(e);
    } catch (IOException e) {
      outcome = Outcome.failure(CANNOT_EXECUTE, "it could not be started: " + e.getMessage());
    }
    if (job.callable() == null) {
      workshop.bash().forget(placement.slot());
    }
    long millis = (System.nanoTime() - start) / 1_000_000;
    if (!capture.complete()) {
      outcome = STOPPED;
    } else if (outcome.state() == State.SUCCEEDED) {
      try {
        return started.ended(
            millis, outcome, capture.outputBytes(), new Evidence(usage, "", files.keep()));
      } catch (DeclaredFiles.Fault e) {
        outcome = run.stop.isDone() ? STOPPED : failure(e);
      }
    }
    String errors = outcome.state() == State.FAILED ? capture.lastErrors() : "";
    return started.ended(
        millis, outcome, capture.outputBytes(), new Evidence(usage, errors, files.abandon()));
  }

  private static Outcome failure(DeclaredFiles.Fault fault) {
    return Outcome.failure(1, fault.reason());
  }

  private synchronized @Nullable Body start(Invocation invocation, Capture capture)
      throws IOException {
    if (stopped) {
      return null;
    }
    verdict = null;
    ending = null;
    Callable<?> callable = job.callable();
    if (callable != null) {
      body = CallableBody.start(run, job.name(), callable, placement, site);
      return body;
    }
    // The first call starts the sentinel, which should not be pinned.
    Bash bash = workshop.bash();
    Binder binder = workshop.binder();
    binder.bind(placement);
    try {
      body = bash.start(ticket, placement.slot(), invocation, capture);
      return body;
    } finally {
      binder.relax();
    }
  }

  private Outcome supervise(Body running, Consumer<BatchException> onError) {
    try {
      if (running instanceof ProcessBody process) {
        workshop.meter.watch(process.child().pid());
        workshop.recorder.spawned(ticket.id(), process.child().pid());
      }
    } catch (BatchException e) {
      onError.accept(e);
    }
    Duration limit = job.timeout() != null ? job.timeout() : run.options.timeout();
    Alarm alarm =
        limit == null
            ? null
            : new Alarm(
                workshop,
                limit,
                running,
                run.options.printsLive(),
                () -> end(running, timedOut(limit)));
    Outcome outcome = running.await();
    if (alarm != null) {
      alarm.cancel();
    }
    if (running instanceof ProcessBody process) {
      usage = workshop.meter.finish(process.child());
      // Ctrl-C reaches such a job directly, and the runner a moment later.
      if (!Spawner.isolatesChildren()
          && STOP_STATUSES.contains(outcome.exitValue())
          && !isEnding()
          && run.await(run.stop, SIGNAL_PATIENCE_MILLIS)) {
        outcome = STOPPED;
      }
    }
    CompletableFuture<?> remains;
    synchronized (this) {
      endedCpuMillis += Math.max(0, usage.cpuMillis());
      body = null;
      remains = ending;
      outcome = verdict == null ? outcome : verdict;
    }
    if (remains != null) {
      remains.join();
    }

    return outcome;
  }

  synchronized boolean isEnding() {
    return verdict != null && body != null;
  }

  private static Outcome timedOut(Duration limit) {
    return new Outcome(
        State.FAILED, -1, SIGTERM, "timed out after " + Quantities.formatMillis(limit.toMillis()));
  }

  @SuppressWarnings("ReferenceEquality") // An alarm may be meant for an earlier attempt's body.
  private synchronized void end(@Nullable Body target, Outcome reason) {
    if (target != null && target == body && verdict == null) {
      verdict = reason;
      ending = target.end();
    }
  }
}
