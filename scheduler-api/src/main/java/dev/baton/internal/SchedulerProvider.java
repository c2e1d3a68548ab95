package dev.baton.internal;

import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;

/** Makes the schedulers of one kind. Found by {@link java.util.ServiceLoader}. */
public interface SchedulerProvider {
  SchedulerKind kind();

  Host create(SchedulerPolicy policy);

  /** Dumps the schedulers that this provider keeps track of. */
  default String dumpAll() {
    return "";
  }
}
