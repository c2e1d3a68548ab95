package dev.baton.usermode.internal;

import dev.baton.internal.Host;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.thread.BuiltInProvider;
import dev.baton.thread.Environment;
import dev.baton.thread.ThreadScheduler;
import dev.baton.waiting.ExecutionContext;

/** Provides {@link SchedulerKind#USER_MODE}. Loading it touches nothing of the JDK's internals. */
public final class UserModeProvider extends BuiltInProvider {
  public UserModeProvider() {}

  @Override
  public SchedulerKind kind() {
    return SchedulerKind.USER_MODE;
  }

  @Override
  public Host createOn(ResourceManager resources, SchedulerPolicy policy) {
    return create(policy, new Environment(resources));
  }

  static Host create(SchedulerPolicy policy, Environment environment) {
    String obstacle = JdkAccess.obstacle().orElse(null);
    if (obstacle != null) {
      throw new IllegalStateException(obstacle);
    }
    ExecutionContext.findCarriedWith(MountableThread::currentContext);
    return new ThreadScheduler(policy, environment, VirtualDriver::new);
  }
}
