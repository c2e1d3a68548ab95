package dev.baton.spi;

import static java.util.Objects.requireNonNull;

import dev.baton.Scheduler;
import dev.baton.internal.Schedulers;
import dev.baton.policy.Provider;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import java.util.function.Function;

/** Makes schedulers. {@link SchedulerPolicy.Builder#provider} selects one. */
@FunctionalInterface
public interface SchedulerProvider extends Provider {
  /**
   * Returns a provider of schedulers that run on engines. Each gets task groups, parallel
   * algorithms, futures, limits, timers, message loops, cooperative waits and cancellation from
   * Baton.
   *
   * <p>The engine chooses what runs next, so a recursion through futures need not go depth first.
   * Metrics count tasks, contexts, backlogs and timer lateness, and the rest are zero. The
   * scheduler's own {@code dump()} lists its contexts.
   *
   * @param engines called once for each scheduler
   */
  static SchedulerProvider of(Function<? super SchedulerPolicy, ? extends Engine> engines) {
    requireNonNull(engines, "engines");
    return policy -> Schedulers.createOn(engines, policy);
  }

  /**
   * Returns Baton's own provider of a kind, which a policy without a provider gets. Its dispatcher
   * is no {@link Engine}, which spares a fork from becoming a chore.
   *
   * @throws IllegalStateException if its module is missing
   */
  static SchedulerProvider builtIn(SchedulerKind kind) {
    return Schedulers.requireProvider(requireNonNull(kind, "kind"));
  }

  /**
   * Called by {@link Scheduler#create}. The result must come from one of Baton's providers, such as
   * that of {@link #of}, because no other can be a task's {@linkplain Scheduler#current() current}
   * scheduler.
   */
  Scheduler create(SchedulerPolicy policy);
}
