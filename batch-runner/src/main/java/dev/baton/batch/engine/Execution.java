package dev.baton.batch.engine;

import dev.baton.batch.BatchException;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.output.Capture;
import dev.baton.batch.placement.Placement;
import dev.baton.batch.process.Outcome;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.units.Quantities;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One job in its place, through all its attempts. */
final class Execution {
  private static final int SIGTERM = 15;
  private static final int CANNOT_EXECUTE = 126;
  private static final Outcome STOPPED = new Outcome(State.STOPPED, -1, SIGTERM, "stopped");

  /** The last attempt, and its output, which is still to be printed. */
  record Result(Attempt attempt, Capture capture) {}

  final Ticket ticket;
  final Placement placement;

  private final Run run;
  private final Workshop workshop;
  private final JobSpec job;

  // Guarded by this, so that no body starts after a stop, and none is ended after it is over.
  private @Nullable Body body;
  private @Nullable Outcome verdict;
  private @Nullable CompletableFuture<?> ending;
  private boolean stopped;

  Execution(Run run, Workshop workshop, Ticket ticket, Placement placement) {
    this.run = run;
    this.workshop = workshop;
    this.ticket = ticket;
    this.placement = placement;
    job = ticket.job();
  }

  /**
   * Tries the job until it succeeds or may not be tried again.
   *
   * @param onError told if the run cannot go on; it must stop this execution
   */
  Result perform(Consumer<BatchException> onError) {
    int attempts = job.attempts() > 0 ? job.attempts() : run.options.attempts();
    while (true) {
      Capture capture = workshop.output.open(ticket.sequence(), job, onError);
      Attempt attempt = attempt(capture, onError);
      if (attempt.state() != State.FAILED || --attempts == 0) {
        return new Result(attempt, capture);
      }
      capture.drop();
      workshop.recorder.ended(attempt.withOutcome(attempt.outcome().as(State.RETRIED)));
    }
  }

  /** Ends the job and all its processes. It then counts as unfinished. */
  synchronized void stop() {
    stopped = true;
    end(body, STOPPED);
  }

  private Attempt attempt(Capture capture, Consumer<BatchException> onError) {
    Invocation invocation = Invocation.of(ticket, placement, run.options);
    long start = System.nanoTime();
    Attempt started =
        new Attempt(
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
            0);
    workshop.recorder.started(started, !job.outputs().isEmpty());
    Outcome outcome;
    try {
      Body running = start(invocation, capture);
      outcome = running == null ? STOPPED : supervise(running, onError);
    } catch (IOException e) {
      outcome = Outcome.failure(CANNOT_EXECUTE, "it could not be started: " + e.getMessage());
    }
    workshop.sentinel.forget(placement.slot());
    long millis = (System.nanoTime() - start) / 1_000_000;
    if (!capture.complete()) {
      outcome = STOPPED;
    } else if (outcome.state() == State.SUCCEEDED && !job.outputs().isEmpty()) {
      outcome = DeclaredOutputs.sync(run.directory.resolve(job.directory()), job.outputs());
    }
    return started.ended(millis, outcome, capture.outputBytes());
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
      body = CallableBody.start(run, job.name(), callable, placement);
      return body;
    }
    Binder binder = workshop.binder();
    binder.bind(placement);
    try {
      body = ProcessBody.start(run, workshop, ticket, placement.slot(), invocation, capture);
      return body;
    } finally {
      binder.relax();
    }
  }

  private Outcome supervise(Body running, Consumer<BatchException> onError) {
    try {
      if (running instanceof ProcessBody process) {

        workshop.recorder.spawned(ticket.id(), process.child().pid());
      }
    } catch (BatchException e) {
      onError.accept(e);
    }
    Duration limit = job.timeout() != null ? job.timeout() : run.options.timeout();
    Future<?> alarm =
        limit == null ? null : workshop.after(limit, () -> end(running, timedOut(limit)));
    Outcome outcome = running.await();
    if (alarm != null) {
      alarm.cancel(false);
    }
    CompletableFuture<?> remains;
    synchronized (this) {
      body = null;
      remains = ending;
      outcome = verdict == null ? outcome : verdict;
    }
    if (remains != null) {
      remains.join();
    }

    return outcome;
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
