package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.CancellationSource;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.MessageLoop;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.Task;
import dev.baton.TaskGroup;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;

/**
 * Calls the runtime at every depth near the end of the stack, so that an overflow strikes each of
 * its calls in turn. Tickets would overflow too, so this keeps plain counts.
 */
final class Overflows {
  /** Enough to climb out of the zone in which calls overflow. */
  private static final int SUCCESSES = 30;

  /** In frames; about 1 KB. No library can act if the JVM refuses the very call of close. */
  private static final int ROOM_TO_ENTER_CLOSE = 48;

  private static final int DEEP_FRAMES = 40_000;

  private final AtomicInteger ran = new AtomicInteger();
  private final Runnable task = ran::incrementAndGet;
  private final AtomicInteger forksRun = new AtomicInteger();
  private int accepted;
  private int attempted;

  private Overflows() {}

  static void repeatCall(Play play, Dice dice) {
    Overflows overflows = new Overflows();
    Venue target = dice.oneIn(3) ? play.round.anyRoomyVenue(dice) : play.venue;
    play.dependOn(target);
    Action call = overflows.anyCall(target.scheduler, dice);
    sweep(play, call, call);
    int forkedBefore = overflows.forksRun.get();
    play.awaitThat(() -> overflows.ran.get() >= overflows.accepted);
    play.round.ledger.lastChecks.add(
        () -> {
          require(overflows.ran.get() <= overflows.attempted, "A task ran twice");
          require(overflows.forksRun.get() == forkedBefore, "A task outlived its group's opener");
        });
  }

  /** However often a call overflows before it succeeds, the task that it is to wake must wake. */
  static void wakeWaiter(Play play, Dice dice) throws InterruptedException {
    int sort = dice.between(0, 3);
    Sleeper rehearsal = Sleeper.of(play, sort);
    Sleeper sleeper = Sleeper.of(play, sort);
    Context.sleep(Duration.ofMillis(1));
    sweep(play, rehearsal.waking()::run, sleeper.waking()::run);
    play.awaitSettled(List.of(rehearsal.ticket(), sleeper.ticket()));
  }

  /** Waits on a stack that is too deep for a virtual thread to unmount. */
  static void waitDeepDown(Play play, Dice dice) {
    Runnable deep = () -> atDepth(DEEP_FRAMES, () -> Locking.takeTurns(play, dice));
    play.scheduler.invoke(Executors.callable(deep));
  }

  private static void atDepth(int frames, Runnable call) {
    if (frames == 0) {
      call.run();
    } else {
      atDepth(frames - 1, call);
    }
  }

  /** The rehearsal links the call's lambdas, which the JVM cannot do without stack. */
  private static void sweep(Play play, Action rehearsal, Action call) {
    play.overflows = true;
    Parallel.invoke(
        () -> {
          rehearsal.run();
          atEveryDepth(call);
        });
  }

  @SuppressWarnings("InfiniteRecursion")
  private static int atEveryDepth(Action call) throws Exception {
    int successes;
    try {
      successes = atEveryDepth(call);
    } catch (StackOverflowError overflow) {
      successes = 0;
    } catch (RuntimeException failure) {
      if (!Play.isUnawaitedClose(failure)) {
        throw failure;
      }
      successes = 0;
    }
    if (successes < SUCCESSES) {
      call.run();
    }
    return successes + 1;
  }

  @SuppressWarnings({"FutureReturnValueIgnored", "LockNotBeforeTry"})
  private Action anyCall(Scheduler target, Dice dice) {
    Lock lock = Locks.newLock();
    return switch (dice.between(0, 9)) {
      case 0 -> () -> require(forkedCount(3) == 8, "A partial result after an overflow");
      case 1 -> () -> require(joinedCount(5) == 32, "A partial result after an overflow");
      case 2 ->
          () ->
              require(
                  Parallel.reduceInt(0, 50, 0, unused -> 1, Integer::sum) == 50,
                  "A partial result after an overflow");
      case 3 -> counted(() -> target.execute(task));
      case 4 -> counted(() -> target.submit(task).get());
      case 5 -> counted(() -> target.invoke(Executors.callable(task)));
      case 6 -> counted(() -> target.schedule(task, 1, TimeUnit.MICROSECONDS));
      case 7 -> {
        MessageLoop loop = target.createLoop("deep");
        yield counted(() -> loop.execute(task));
      }
      case 8 -> () -> Context.sleep(Duration.ofNanos(1_000));
      default ->
          () -> {
            lock.lock();
            lock.unlock();
          };
    };
  }

  /** A call that overflows may or may not have queued its task; one that returns has. */
  private Action counted(Action submission) {
    return () -> {
      attempted++;
      submission.run();
      accepted++;
    };
  }

  private int forkedCount(int depth) {
    forksRun.incrementAndGet();
    if (depth == 0) {
      return 1;
    }
    descend(ROOM_TO_ENTER_CLOSE);
    try (TaskGroup group = TaskGroup.open()) {
      Task<Integer> half = group.fork(() -> forkedCount(depth - 1));
      int other = forkedCount(depth - 1);
      group.await();
      return half.result() + other;
    }
  }

  private static int descend(int frames) {
    return frames == 0 ? 0 : descend(frames - 1) + 1;
  }

  private static int joinedCount(int depth) {
    return depth == 0
        ? 1
        : Parallel.join(() -> joinedCount(depth - 1), () -> joinedCount(depth - 1), Integer::sum);
  }

  /** A task that sleeps until a call, which may be repeated, wakes it. */
  private record Sleeper(Ticket ticket, Runnable waking) {
    static Sleeper of(Play play, int sort) {
      Event event = new Event();
      if (sort == 0) {
        return start(play, event::await, event::set);
      }
      if (sort == 1) {
        CancellationSource source = new CancellationSource();
        return start(
            play, () -> Cancellation.under(source.token(), () -> event.await()), source::cancel);
      }
      Future<?> future =
          sort == 2
              ? play.scheduler.schedule(() -> {}, 1, TimeUnit.HOURS)
              : play.scheduler.submit(() -> event.await(Duration.ofHours(1)));
      return start(play, () -> future.get(1, TimeUnit.HOURS), () -> future.cancel(true));
    }

    private static Sleeper start(Play play, Action sleeping, Runnable waking) {
      play.disturbance.then(waking);
      Action body =
          () -> {
            try {
              sleeping.run();
            } catch (CancellationException woken) {
              // That is how all but an event end the sleep.
            }
          };
      return new Sleeper(play.execute(play.scheduler, body), waking);
    }
  }
}
