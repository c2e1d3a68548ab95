package dev.baton.thread;

import dev.baton.internal.Host;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.thread.diagnostics.Dump;
import dev.baton.thread.diagnostics.MetricsCollector;

/** Provides {@link SchedulerKind#THREAD}. */
public final class ThreadSchedulerProvider extends BuiltInProvider {
  public ThreadSchedulerProvider() {}

  @Override
  public SchedulerKind kind() {
    return SchedulerKind.THREAD;
  }

  @Override
  public Host createOn(ResourceManager resources, SchedulerPolicy policy) {
    return new ThreadScheduler(policy, new Environment(resources));
  }

  @Override
  public String dumpAll() {
    return Dump.of(MetricsCollector.ofAllSchedulers());
  }
}
