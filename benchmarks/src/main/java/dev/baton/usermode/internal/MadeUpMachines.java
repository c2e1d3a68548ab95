package dev.baton.usermode.internal;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.thread.Environment;
import dev.baton.thread.ThreadScheduler;

/** Lets the soak make either kind of scheduler under a resource manager of its own. */
public final class MadeUpMachines {
  private MadeUpMachines() {}

  public static Scheduler create(SchedulerPolicy policy, ResourceManager resources) {
    Environment environment = new Environment(resources);
    return policy.kind() == SchedulerKind.USER_MODE
        ? UserModeProvider.create(policy, environment)
        : new ThreadScheduler(policy, environment);
  }
}
