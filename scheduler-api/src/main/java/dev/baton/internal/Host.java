package dev.baton.internal;

import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.spi.SchedulerProvider;
import dev.baton.spi.Timers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scheduler as waits and cancellations see it. Only slow paths come here. */
public interface Host extends Scheduler {

  /** Whether {@code shutdownNow} has cancelled all work. */
  boolean isStopping();

  Timers timers();

  /** Alerts each context that holds one of its virtual processors. No other is ever calm. */
  void alertContexts();

  /** The schedule groups that the program has created and can still reach. */
  default List<ScheduleGroup> groups() {
    return List.of();
  }

  /** Hands a failure that nobody else will see to the policy's handler. Never throws. */
  void report(Throwable failure);

  /** See {@link dev.baton.spi.Engine#isDeterministic}. */
  default boolean isDeterministic() {
    return false;
  }

  /** See {@link dev.baton.spi.Engine#inheritedProvider}. */
  default @Nullable SchedulerProvider inheritedProvider() {
    return null;
  }

  /** Runs a program's callback where nothing else waits for it. */
  default void runCallback(String name, Runnable callback) {
    CallbackThreads.run(name, callback);
  }
}
