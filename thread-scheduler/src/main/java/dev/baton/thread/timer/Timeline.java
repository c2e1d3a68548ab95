package dev.baton.thread.timer;

import static java.util.Comparator.comparingLong;

import dev.baton.spi.Timers;
import dev.baton.thread.service.Retry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A {@link DeliQueue} whose consumer has no thread of its own: it sleeps by setting an alarm. When
 * its scheduler shuts down, a timeline quits, and holds off termination until it is empty.
 */
abstract class Timeline<E extends Entry> {
  final SchedulerTimers owner;
  final TimeBase time;
  final DeliQueue<E> queue;

  /** Deferring this hands the watcher the consumer's role, to pass on once there is memory. */
  final Retry wakeLater = new Retry(this::wake);

  // The consumer's.
  private Timers.@Nullable Timer alarm;
  private long alarmAt = DeliQueue.NEVER;

  // Guarded by this.
  private boolean holdsScheduler;
  private boolean finished;

  Timeline(SchedulerTimers owner, int stripes) {
    this.owner = owner;
    this.time = owner.time;
    this.queue = new DeliQueue<>(stripes, DeliQueue.PILE, wakeLater::runOrDefer);
  }

  /** Passes the consumer's role, which the caller has, to where the consumer runs. */
  abstract void wake();

  /** Like {@link #wake}, on the timer thread. */
  abstract void wakeByAlarm();

  /** Cancels what must not outlast an ending, and returns what the program should get back. */
  abstract List<Runnable> drop(Ending ending);

  /** Called once, after the last entry, while the scheduler still cannot terminate. */
  void finished() {}

  /** Holds off termination. A close still cancels the entries once no task is under way. */
  void holdScheduler() {
    owner.access.addTimeline();
  }

  void releaseScheduler() {
    owner.access.removeTimeline();
  }

  /** Ends along with the scheduler. The caller is holding off termination. */
  final List<Runnable> endWithScheduler(Ending ending) {
    synchronized (this) {
      if (!finished && !holdsScheduler) {
        holdsScheduler = true;
        holdScheduler();
      }
    }
    return end(ending);
  }

  final List<Runnable> end(Ending ending) {
    queue.quit();
    List<Runnable> dropped = drop(ending);
    if (queue.claim()) {
      try {
        // Mostly nothing is left, and then finishing here saves waking a thread.
        queue.collect(time.now());
        if (queue.isDrained()) {
          finish();
        } else {
          wake();
        }
      } catch (OutOfMemoryError noRoom) {
        wakeLater.defer();
      }
    }
    return dropped;
  }

  /** Returns the pending entries that pass a test, in the order in which they are due. */
  final List<E> pending(Predicate<? super E> test) {
    List<E> entries = new ArrayList<>();
    queue.anyMatch(entry -> test.test(entry) && !entries.add(entry));
    Collections.reverse(entries);
    entries.sort(comparingLong(entry -> entry.deadline));
    return entries;
  }

  /** The consumer: gives up its role and returns true, unless it has to go round again. */
  final boolean trySleep() {
    long next = queue.plan();
    if (next != DeliQueue.NEVER && next <= time.now()) {
      return false;
    }
    setAlarm(next); // An alarm that rings before the next line makes that fail.
    return queue.trySleep();
  }

  private void setAlarm(long deadline) {
    if (deadline == alarmAt) {
      return;
    }
    if (alarm != null) {
      alarm.stop();
    }
    alarm = null;
    alarmAt = DeliQueue.NEVER;
    if (deadline != DeliQueue.NEVER) {
      alarm = owner.clock.startAt(time.toNanoTime(deadline), this::ring);
      alarmAt = deadline;
    }
  }

  private void ring() {
    if (queue.claim()) {
      runByAlarm();
    }
  }

  /** The timer thread, with the consumer's role. */
  final void runByAlarm() {
    try {
      wakeByAlarm();
    } catch (OutOfMemoryError noRoom) {
      wakeLater.defer();
    }
  }

  /** The consumer, once the queue is drained. It keeps the role, so nothing wakes it again. */
  final void finish() {
    setAlarm(DeliQueue.NEVER);
    owner.forget(this);
    finished();
    boolean held;
    synchronized (this) {
      finished = true;
      held = holdsScheduler;
      holdsScheduler = false;
    }
    if (held) {
      releaseScheduler();
    }
  }
}
