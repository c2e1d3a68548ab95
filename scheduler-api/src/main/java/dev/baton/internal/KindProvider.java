package dev.baton.internal;

import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.spi.Engine;
import dev.baton.spi.SchedulerProvider;
import dev.baton.spi.Timers;

/** Baton's own provider of one kind of scheduler. Found by {@link java.util.ServiceLoader}. */
public interface KindProvider extends SchedulerProvider {
  SchedulerKind kind();

  @Override
  Host create(SchedulerPolicy policy);

  /** Makes a scheduler that runs on a program's engine. */
  Host createOn(Engine engine, SchedulerPolicy policy);

  Timers systemTimers();

  /** Dumps the schedulers that this provider keeps track of. */
  default String dumpAll() {
    return "";
  }
}
