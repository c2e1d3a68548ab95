package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Action;
import dev.baton.soak.Ticket.Nesting;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The executor's side of a scheduler: lightweight tasks and futures, under any limits. */
final class Submissions {
  private Submissions() {}

  /** Submits tasks that submit more, fail, and leave interrupts behind. */
  static void flood(Play play, Dice dice) {
    Queue<Ticket> tickets = new ConcurrentLinkedQueue<>();
    Executor executor = play.venue.anyExecutor(dice);
    AtomicInteger latest = new AtomicInteger();
    int count = dice.size(1_000);
    for (int index = 1; index <= count; index++) {
      int position = index;
      Dice own = dice.split();
      tickets.add(
          play.execute(
              executor,
              () -> {
                int before = latest.getAndSet(position);
                require(before < position || !play.venue.policy.isSerial(), "Out of order");
                spawn(play, tickets, own.oneIn(count) ? own.size(600) : own.between(0, 1), own);
              }));
    }
    if (!dice.oneIn(4)) {
      play.awaitSettled(tickets);
    }
  }

  private static void spawn(Play play, Queue<Ticket> tickets, int descendants, Dice dice)
      throws InterruptedException {
    boolean chain = dice.oneIn(2);
    for (int left = descendants; left > 0; ) {
      int share = chain ? left : 1;
      left -= share;
      Dice own = dice.split();
      tickets.add(
          play.execute(play.venue.anyExecutor(dice), () -> spawn(play, tickets, share - 1, own)));
    }
    if (dice.oneIn(4)) {
      Pastimes.sometimes(dice);
    }
    if (dice.oneIn(50)) {
      Thread.currentThread().interrupt();
    }
    if (dice.oneIn(50)) {
      throw play.plant();
    }
  }

  /** A serial scheduler keeps its order and its thread, however tasks come and however seldom. */
  static void inOrder(Play play, Dice dice) {
    List<Ticket> tickets = new ArrayList<>();
    AtomicInteger latest = new AtomicInteger();
    int count = dice.size(200);
    for (int index = 1; index <= count; index++) {
      int position = index;
      Dice own = dice.split();
      Action body =
          () -> {
            require(latest.getAndSet(position) < position, "A task overtook an earlier one");
            Pastimes.sometimes(own);
          };
      tickets.add(
          dice.oneIn(3)
              ? play.execute(play.venue.anyExecutor(dice), body)
              : submitNow(play, body, /* asTimer= */ dice.oneIn(2)));
      if (dice.oneIn(30)) {
        LockSupport.parkNanos(dice.micros(5_000).toNanos());
      }
    }
    play.awaitSettled(tickets);
  }

  private static Ticket submitNow(Play play, Action body, boolean asTimer) {
    Ticket ticket = play.issue(play.venue, asTimer ? "timer" : "future", Nesting.NEVER);
    Callable<Ticket> task =
        () -> {
          ticket.run(() -> play.venue.countInFlight(body));
          return ticket;
        };
    try {
      play.follow(
          asTimer
              ? play.scheduler.schedule(task, 0, TimeUnit.NANOSECONDS)
              : play.scheduler.submit(task),
          ticket,
          () -> false);
    } catch (RejectedExecutionException refusal) {
      ticket.drop();
      throw refusal;
    }
    return ticket;
  }

  static void futures(Play play, Dice dice) throws InterruptedException {
    List<Future<Ticket>> kept = new ArrayList<>();
    for (int left = dice.size(100); left > 0; left--) {
      boolean doomed = dice.oneIn(4);
      Ticket ticket = play.issue(play.venue, "future", Nesting.LAST_RESORT);
      Future<Ticket> future;
      try {
        future = play.scheduler.submit(task(play, ticket, doomed, dice.split()));
      } catch (RejectedExecutionException | CancellationException refusal) {
        ticket.drop();
        throw refusal;
      }
      play.follow(future, ticket, () -> doomed);
      if (doomed) {
        Pastimes.sometimes(dice);
        future.cancel(dice.oneIn(2));
      } else {
        kept.add(future);
      }
    }
    for (Future<Ticket> future : kept) {
      try {
        Ticket ticket = dice.oneIn(2) ? future.get() : future.get(1, TimeUnit.HOURS);
        require(ticket.hasFinished(), "get returned before its task");
      } catch (ExecutionException | TimeoutException failure) {
        play.explain(failure);
      }
    }
  }

  /** A task that may be cancelled plants nothing, as its future would rightly drop that. */
  private static Callable<Ticket> task(Play play, Ticket ticket, boolean doomed, Dice dice) {
    return () -> {
      ticket.run(
          () -> {
            Pastimes.sometimes(dice);
            if (!doomed && dice.oneIn(10)) {
              throw play.plant();
            }
          });
      return ticket;
    };
  }

  static void bulk(Play play, Dice dice) throws InterruptedException, ExecutionException {
    List<Ticket> tickets =
        Stream.generate(() -> play.issue(play.venue, "bulk task", Nesting.LAST_RESORT))
            .limit(dice.size(40))
            .toList();
    List<Callable<Ticket>> tasks =
        tickets.stream().map(ticket -> task(play, ticket, true, dice.split())).toList();
    boolean timed = dice.oneIn(3);
    try {
      if (dice.oneIn(3)) {
        require(play.scheduler.invokeAny(tasks).hasFinished(), "invokeAny chose a loser");
        tickets.forEach(Ticket::excuse);
        return;
      }
      List<Future<Ticket>> futures =
          timed
              ? play.scheduler.invokeAll(tasks, dice.size(2_000), TimeUnit.MICROSECONDS)
              : play.scheduler.invokeAll(tasks);
      for (int index = 0; index < tickets.size(); index++) {
        require(futures.get(index).isDone(), "invokeAll returned early");
        play.follow(futures.get(index), tickets.get(index), () -> timed);
      }
    } catch (InterruptedException | ExecutionException | RuntimeException failure) {
      tickets.forEach(Ticket::excuse);
      throw failure;
    }
  }

  /** Tasks keep resubmitting themselves until others, in any queue, have had their turn. */
  static void starve(Play play, Dice dice) {
    AtomicBoolean over = new AtomicBoolean();
    try {
      for (int left = dice.size(6); left > 0; left--) {
        hog(play, play.venue.anyExecutor(dice), over);
      }
      List<Ticket> victims = new ArrayList<>();
      for (int left = dice.size(6); left > 0; left--) {
        Dice own = dice.split();
        victims.add(play.execute(play.venue.anyExecutor(dice), () -> Pastimes.any(own)));
      }
      play.awaitSettled(victims);
    } finally {
      over.set(true);
    }
  }

  private static void hog(Play play, Executor executor, AtomicBoolean over) {
    try {
      if (!over.get()) {
        executor.execute(() -> hog(play, executor, over));
      }
    } catch (RejectedExecutionException refusal) {
      play.explain(refusal);
    }
  }
}
