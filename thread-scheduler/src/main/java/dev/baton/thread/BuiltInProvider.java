package dev.baton.thread;

import dev.baton.internal.CallbackThreads;
import dev.baton.internal.Host;
import dev.baton.internal.KindProvider;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.spi.Engine;
import dev.baton.spi.Timers;
import dev.baton.thread.service.CallbackSource;

/** What the providers of both kinds share. */
public abstract class BuiltInProvider implements KindProvider {
  protected BuiltInProvider() {
    CallbackThreads.takeFrom(new CallbackSource());
  }

  /** Makes a scheduler that gets its cores from a resource manager. */
  public abstract Host createOn(ResourceManager resources, SchedulerPolicy policy);

  @Override
  public final Host create(SchedulerPolicy policy) {
    return createOn(ResourceManager.shared(), policy);
  }

  @Override
  public final Host createOn(Engine engine, SchedulerPolicy policy) {
    return new EngineScheduler(policy, engine);
  }

  @Override
  public final Timers systemTimers() {
    return Environment.systemTimers();
  }
}
