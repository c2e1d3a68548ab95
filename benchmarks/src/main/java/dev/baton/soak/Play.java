package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Action;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.soak.Ticket.Nesting;
import java.nio.channels.ClosedChannelException;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * One performance of a scenario. Until something disturbs it on purpose, no wait in it may be
 * cancelled or interrupted and no task rejected. Its tasks are accounted for in any case.
 */
final class Play {
  final Round round;
  final Venue venue;
  final Scheduler scheduler;

  /** Fires before a cancellation, an interrupt, a failure in a group or the end of a scheduler. */
  final Trigger disturbance = new Trigger();

  private final String name;

  /**
   * Whether it fills its stack on purpose. A cancellation may then carry an overflow from a close.
   */
  volatile boolean overflows;

  Play(Round round, Venue venue, String name) {
    this.round = round;
    this.venue = venue;
    this.scheduler = venue.scheduler;
    this.name = name;
    dependOn(venue);
  }

  void dependOn(Venue other) {
    other.ending.then(disturbance::fire);
  }

  boolean mayLackThreads() {
    return round.threadRefusal.hasFired()
        || venue.policy.maxContexts() != SchedulerPolicy.UNLIMITED;
  }

  /** Issues the ticket of a task that the caller forks and will wait for. */
  Ticket issue(String kind) {
    return issue(venue, kind, Nesting.ALLOWED);
  }

  Ticket issue(Venue where, String kind, Nesting nesting) {
    Ticket ticket = new Ticket(this, where, kind, nesting);
    round.ledger.tickets.add(ticket);
    return ticket;
  }

  Planted plant() {
    Planted failure = new Planted(toString());
    round.ledger.failures.add(failure);
    return failure;
  }

  /** Submits a task that has no future. */
  Ticket execute(Executor executor, Action body) {
    Ticket ticket = issue(venue, "lightweight task", Nesting.NEVER);
    Action checked =
        () -> {
          require(
              !Thread.currentThread().isInterrupted() || venue.ending.hasFired(),
              "A task began with another's interrupt");
          venue.countInFlight(body);
        };
    try {
      executor.execute(new Errand(ticket, checked));
    } catch (RejectedExecutionException | CancellationException refusal) {
      ticket.drop();
      explain(refusal);
    }
    return ticket;
  }

  /** Has the audit compare a future, whose task returns its own ticket, with what the task did. */
  void follow(Future<Ticket> future, Ticket ticket, BooleanSupplier mayBeCancelled) {
    round.ledger.lastChecks.add(
        () -> {
          require(future.isDone(), "A future outlived its scheduler unsettled");
          try {
            require(future.get() == ticket && ticket.hasFinished(), "A future has a wrong result");
          } catch (CancellationException cancelled) {
            require(
                mayBeCancelled.getAsBoolean() || disturbance.hasFired(),
                "A future was cancelled for no reason");
            ticket.excuse();
          } catch (ExecutionException failure) {
            explain(failure);
          }
        });
  }

  /** Waits, without helping the runtime along, unless the play is disturbed. */
  void awaitThat(BooleanSupplier condition) {
    while (!condition.getAsBoolean() && !disturbance.hasFired()) {
      LockSupport.parkNanos(500_000);
    }
  }

  void awaitSettled(Collection<Ticket> tickets) {
    tickets.forEach(ticket -> awaitThat(ticket::isSettled));
  }

  /** Notes the planted exceptions within a failure, and requires a reason for all the rest. */
  void explain(Throwable failure) {
    explain(failure, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  private void explain(Throwable failure, Set<Throwable> visited) {
    if (!visited.add(failure)) {
      return;
    }
    if (failure instanceof Planted planted) {
      planted.seen = true;
    } else if (!isExpected(failure)) {
      throw Verdict.breach("Unexpected in " + this, failure);
    }
    if (failure.getCause() != null) {
      explain(failure.getCause(), visited);
    }
    for (Throwable suppressed : failure.getSuppressed()) {
      explain(suppressed, visited);
    }
  }

  private boolean isExpected(Throwable failure) {
    if (failure instanceof ExecutionException || failure instanceof CompletionException) {
      return failure.getCause() != null;
    }
    if (failure instanceof RejectedExecutionException) {
      return disturbance.hasFired() || venue.policy.queueTimeout().isPresent();
    }
    return disturbance.hasFired()
        && (failure instanceof CancellationException
            || failure instanceof InterruptedException
            || failure instanceof ClosedChannelException
            || (failure instanceof StackOverflowError && overflows)
            || isUnawaitedClose(failure));
  }

  static boolean isUnawaitedClose(Throwable failure) {
    return failure instanceof IllegalStateException
        && String.valueOf(failure.getMessage()).contains("closed without await");
  }

  @Override
  public String toString() {
    return name + " on " + venue.policy.name();
  }
}
