package dev.baton.spring;

import dev.baton.Scheduler;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;

/**
 * Spring's view of the scheduler for {@code @Scheduled}. That is a preset, so that its timers keep
 * the JVM alive; but a preset's close would wait for them, even for next week's.
 */
final class BatonTaskScheduler extends ConcurrentTaskScheduler {
  /** Weak: the scheduler holds each until it has run. Periodic ones end at a close anyway. */
  private final Set<ScheduledFuture<?>> timers = Collections.newSetFromMap(new WeakHashMap<>());

  BatonTaskScheduler(Scheduler scheduler) {
    super(scheduler);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, Instant startTime) {
    return remember(super.schedule(task, startTime));
  }

  @Override
  public @Nullable ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
    ScheduledFuture<?> timer = super.schedule(task, trigger);
    return timer == null ? null : remember(timer);
  }

  private synchronized ScheduledFuture<?> remember(ScheduledFuture<?> timer) {
    timers.add(timer);
    return timer;
  }

  void cancelTimers() {
    List<ScheduledFuture<?>> all;
    synchronized (this) {
      all = List.copyOf(timers);
    }
    all.forEach(timer -> timer.cancel(/* mayInterruptIfRunning= */ false));
  }
}
