package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Action;
import dev.baton.Context;
import dev.baton.Locks;
import dev.baton.MessageLoop;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.Task;
import dev.baton.TaskGroup;
import java.time.Duration;
import java.util.concurrent.Executors;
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

  private final AtomicInteger ran = new AtomicInteger();
  private final Runnable task = ran::incrementAndGet;
  private int accepted;
  private int attempted;

  private Overflows() {}

  static void perform(Play play, Dice dice) {
    Overflows overflows = new Overflows();
    Venue target = dice.oneIn(3) ? play.round.anyRoomyVenue(dice) : play.venue;
    play.dependOn(target);
    Action call = overflows.anyCall(target.scheduler, dice);
    play.scheduler.invoke(
        () -> {
          call.run(); // Links its lambdas, which the JVM cannot do without stack.
          return atEveryDepth(call);
        });
    play.awaitThat(() -> overflows.ran.get() >= overflows.accepted);
    play.round.ledger.lastChecks.add(
        () -> require(overflows.ran.get() <= overflows.attempted, "A task ran twice"));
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

  private static int forkedCount(int depth) {
    if (depth == 0) {
      return 1;
    }
    try (TaskGroup group = TaskGroup.open()) {
      Task<Integer> half = group.fork(() -> forkedCount(depth - 1));
      int other = forkedCount(depth - 1);
      group.await();
      return half.result() + other;
    }
  }

  private static int joinedCount(int depth) {
    return depth == 0
        ? 1
        : Parallel.join(() -> joinedCount(depth - 1), () -> joinedCount(depth - 1), Integer::sum);
  }
}
