package dev.baton.thread;

import dev.baton.internal.Host;
import dev.baton.internal.SchedulerProvider;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.thread.diagnostics.Dump;
import dev.baton.thread.diagnostics.MetricsCollector;

/** Provides {@link SchedulerKind#THREAD}. */
public final class ThreadSchedulerProvider implements SchedulerProvider {
  public ThreadSchedulerProvider() {}

  @Override
  public SchedulerKind kind() {
    return SchedulerKind.THREAD;
  }

  @Override
  public Host create(SchedulerPolicy policy) {
    return new ThreadScheduler(policy, new Environment(ResourceManager.shared()));
  }

  @Override
  public String dumpAll() {
    return Dump.of(MetricsCollector.ofAllSchedulers());
  }
}
