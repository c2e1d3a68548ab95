package dev.baton.clients.actors;

import com.typesafe.config.Config;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.ThreadFactory;
import org.apache.pekko.dispatch.DispatcherPrerequisites;
import org.apache.pekko.dispatch.ExecutorServiceConfigurator;
import org.apache.pekko.dispatch.ExecutorServiceFactory;

/** Runs a Pekko dispatcher on a scheduler. Name this class as the dispatcher's {@code executor}. */
public final class BatonConfigurator extends ExecutorServiceConfigurator {
  public BatonConfigurator(Config config, DispatcherPrerequisites prerequisites) {
    super(config, prerequisites);
  }

  @Override
  public ExecutorServiceFactory createExecutorServiceFactory(String id, ThreadFactory unused) {
    return () -> Scheduler.create(SchedulerPolicy.builder().name(id).build());
  }
}
