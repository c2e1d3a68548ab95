package dev.baton.thread.timer;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import dev.baton.Cadence;
import dev.baton.MessageLoop;
import dev.baton.PeriodicTask;
import dev.baton.SchedulerMetrics;
import dev.baton.internal.DelayMeter;
import dev.baton.internal.Host;
import dev.baton.internal.Propagation;
import dev.baton.policy.Propagator;
import dev.baton.spi.Timers;
import dev.baton.thread.service.WeakList;
import dev.baton.waiting.ExecutionContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * All that one scheduler has to do with time: its program's timers, its message loops, and, as
 * {@link Timers}, the runtime's own timers, which no shutdown touches.
 */
public final class SchedulerTimers implements Timers {
  /** Written by the timer thread. */
  public final DelayMeter lateness = new DelayMeter();

  final SchedulerAccess access;
  final Host scheduler;
  final Timers clock;
  final TimeBase time;

  private final @Nullable Propagator<?> propagator;

  /** Weak, so that an idle loop can be collected. A busy one has its alarm or chore to keep it. */
  private final WeakList<Timeline<?>> timelines = new WeakList<>();

  // Written under this lock, which also guards the list.
  private volatile @Nullable TaskTimers tasks;
  private volatile boolean holdsClock;

  public SchedulerTimers(SchedulerAccess access, Timers clock) {
    this.access = access;
    this.scheduler = access.scheduler();
    this.clock = clock;
    this.propagator = scheduler.policy().propagator().orElse(null);
    this.time =
        new TimeBase(
            new Ticker() {
              @Override
              public long read() {
                return clock.nanoTime();
              }
            });
  }

  // The runtime's own timers.

  @Override
  public long nanoTime() {
    return clock.nanoTime();
  }

  @Override
  public long currentTimeMillis() {
    return clock.currentTimeMillis();
  }

  @Override
  public Timer start(long delayNanos, Runnable action) {
    holdClock();
    return clock.start(delayNanos, action);
  }

  /** Call before setting anything with a delay. */
  void holdClock() {
    if (!holdsClock) {
      takeHold();
    }
  }

  private synchronized void takeHold() {
    if (!holdsClock && !scheduler.isTerminated()) {
      access.releaseAtEnd(clock.hold());
      holdsClock = true;
    }
  }

  // The program's.

  public ScheduledFuture<?> schedule(Runnable task, long delayNanos) {
    requireNonNull(task, "task");
    if (task instanceof Future<?> programs) {
      return tasks()
          .schedule(
              propagating(Executors.<@Nullable Object>callable(task, null)), programs, delayNanos);
    }
    return propagator != null
        ? schedule(Executors.callable(task), delayNanos)
        : tasks().schedule(task, delayNanos);
  }

  public <T extends @Nullable Object> ScheduledFuture<T> schedule(
      Callable<T> task, long delayNanos) {
    return tasks().schedule(propagating(task), delayNanos);
  }

  public PeriodicTask repeat(Cadence cadence, Runnable task) {
    requireNonNull(cadence, "cadence");
    requireNonNull(task, "task");
    Callable<@Nullable Void> body = propagating(Executors.<@Nullable Void>callable(task, null));
    return tasks().repeat(cadence, body, task instanceof Future<?> programs ? programs : null);
  }

  /** Repeats a task as {@code ScheduledExecutorService} specifies. */
  public PeriodicTask repeatAsJdk(
      Runnable task, long initialDelay, long period, TimeUnit unit, boolean fixedRate) {
    Duration between = Duration.ofNanos(unit.toNanos(period));
    return repeat(
        (fixedRate ? Cadence.every(between) : Cadence.withPause(between))
            .startingAfter(Duration.ofNanos(unit.toNanos(initialDelay)))
            .onMissed(Cadence.OnMissed.CATCH_UP)
            .onFailure(Cadence.OnFailure.STOP),
        task);
  }

  public MessageLoop createLoop(String name) {
    return register(new Loop(this, requireNonNull(name, "name")));
  }

  /** The backlogs of the message loops, by name. */
  public List<SchedulerMetrics.Loop> loops() {
    Map<String, Long> backlogs = new TreeMap<>();
    for (Timeline<?> timeline : snapshot()) {
      if (timeline instanceof Loop loop) {
        backlogs.merge(loop.name(), (long) loop.backlog(), Long::sum);
      }
    }
    return backlogs.entrySet().stream()
        .<SchedulerMetrics.Loop>map(entry -> new LoopMetrics(entry.getKey(), entry.getValue()))
        .toList();
  }

  private record LoopMetrics(String name, long backlog) implements SchedulerMetrics.Loop {}

  private <T extends @Nullable Object> Callable<T> propagating(Callable<T> task) {
    requireNonNull(task, "task");
    return propagator == null ? task : Propagation.capture(propagator).around(task);
  }

  @Nullable Propagation<?> capture() {
    return propagator == null ? null : Propagation.capture(propagator);
  }

  private TaskTimers tasks() {
    ExecutionContext.offerSwitch();
    TaskTimers existing = tasks;
    return existing != null ? existing : createTasks();
  }

  private synchronized TaskTimers createTasks() {
    TaskTimers existing = tasks;
    if (existing == null) {
      holdClock();
      existing = register(new TaskTimers(this));
      tasks = existing;
    }
    return existing;
  }

  private synchronized <T extends Timeline<?>> T register(T timeline) {
    // Pairs with end(), which comes after the flag and takes this lock: it misses no timeline.
    if (scheduler.isShutdown()) {
      throw rejection();
    }
    timelines.add(timeline);
    return timeline;
  }

  synchronized void forget(Timeline<?> timeline) {
    timelines.remove(timeline);
  }

  RejectedExecutionException rejection() {
    return new RejectedExecutionException(
        "Scheduler " + scheduler.policy().name() + " has shut down");
  }

  // Ending.

  /**
   * Returns the timers and messages that it cancels. The caller has set the scheduler's flag, and
   * is holding off its termination.
   */
  public List<Runnable> end(Ending ending) {
    List<Runnable> dropped = new ArrayList<>();
    for (Timeline<?> timeline : snapshot()) {
      dropped.addAll(timeline.endWithScheduler(ending));
    }
    return dropped;
  }

  private synchronized List<Timeline<?>> snapshot() {
    return timelines.snapshot();
  }

  /** After this no timer is on its way to the queues, so each is either there or still pending. */
  public void stopDispatching() {
    TaskTimers existing = tasks;
    if (existing != null) {
      existing.stopDispatching();
    }
  }

  public boolean hasPendingTasks() {
    TaskTimers existing = tasks;
    return existing != null && existing.queue.anyMatch(entry -> true);
  }
}
