package dev.baton.soak;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.CancellationSource;
import dev.baton.Context;
import dev.baton.Scheduler;
import dev.baton.soak.Ticket.Nesting;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** What kind of thread calls a scenario, and what may befall it meanwhile. */
enum Setting {
  OUTSIDE_THREAD,
  INVOKED,
  SUBMITTED,
  /** A task of another scheduler. */
  VISITOR,
  /** A task that has given up its virtual processor. */
  BLOCKING_SECTION;

  private static final int LONGEST_DELAY_MICROS = 5_000;

  boolean suits(Scenario scenario, Venue venue) {
    return switch (this) {
      case OUTSIDE_THREAD, VISITOR -> true;
      case INVOKED, SUBMITTED -> venue.isRoomy() || scenario.needs == Scenario.Needs.NOTHING;
      case BLOCKING_SECTION -> venue.isRoomy();
    };
  }

  void perform(Scenario scenario, Play play, Dice dice) throws InterruptedException {
    Dice own = dice.split();
    Action scene = () -> performHere(scenario, play, own);
    Venue host = this == VISITOR ? play.round.anyRoomyVenue(dice) : play.venue;
    play.dependOn(host);
    Ticket ticket = play.issue(host, "caller", Nesting.ALLOWED);
    Callable<Ticket> task =
        () -> {
          ticket.run(this == BLOCKING_SECTION ? () -> Context.blocking(scene::run) : scene);
          return ticket;
        };
    try {
      switch (this) {
        case OUTSIDE_THREAD -> {
          ticket.drop();
          scene.run();
        }
        case SUBMITTED -> awaitOrCancel(host.scheduler.submit(task), play, ticket, dice);
        default -> host.scheduler.invoke(task);
      }
    } catch (Exception failure) {
      ticket.excuse();
      play.explain(failure);
    }
  }

  private static void awaitOrCancel(Future<Ticket> future, Play play, Ticket ticket, Dice dice)
      throws InterruptedException, ExecutionException {
    play.follow(future, ticket, () -> false);
    if (dice.oneIn(3)) {
      LockSupport.parkNanos(dice.micros(LONGEST_DELAY_MICROS).toNanos());
      play.disturbance.fire();
      future.cancel(true);
    }
    future.get();
  }

  private static void performHere(Scenario scenario, Play play, Dice dice) {
    Dice own = dice.split();
    Duration delay = dice.micros(LONGEST_DELAY_MICROS);
    Action script = () -> scenario.script.perform(play, own);
    Baggage.replace();
    try (Scheduler.Attachment unused = play.scheduler.attach()) {
      switch (dice.between(0, 9)) {
        case 0 -> cancelAfter(delay, play, script);
        case 1 -> interruptAfter(delay, play, script);
        default -> script.run();
      }
    } catch (Throwable failure) {
      play.explain(failure);
    }
  }

  private static void cancelAfter(Duration delay, Play play, Action script) throws Exception {
    try (CancellationSource source = new CancellationSource();
        CancellationSource linked = CancellationSource.linkedTo(source.token())) {
      play.disturbance.fire();
      source.cancelAfter(delay);
      Cancellation.under(linked.token(), script::run);
    }
  }

  private static void interruptAfter(Duration delay, Play play, Action script) throws Exception {
    Thread victim = Thread.currentThread();
    Trigger over = new Trigger();
    play.round.crew.later(
        delay,
        () -> {
          synchronized (over) {
            if (!over.hasFired()) {
              play.disturbance.fire();
              victim.interrupt();
            }
          }
        });
    try {
      script.run();
    } finally {
      over.fire();
      Thread.interrupted();
    }
  }
}
