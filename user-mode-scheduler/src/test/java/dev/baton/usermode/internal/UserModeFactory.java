package dev.baton.usermode.internal;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Environment;
import java.util.function.BiFunction;

/** Makes user-mode schedulers in a test's environment, for the thread scheduler's tests too. */
public final class UserModeFactory
    implements BiFunction<SchedulerPolicy.Builder, Environment, Scheduler> {
  @Override
  public Scheduler apply(SchedulerPolicy.Builder policy, Environment environment) {
    return UserModeProvider.create(policy.kind(SchedulerKind.USER_MODE).build(), environment);
  }
}
