package dev.baton.benchmarks.usermode;

import dev.baton.Context;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The two ways to run tasks on virtual threads, each with all of the machine's CPUs. */
public enum Contender {
  BATON,
  JDK;

  static final String OPENS = "--add-opens=java.base/java.lang=ALL-UNNAMED";

  ExecutorService create() throws ReflectiveOperationException {
    return this == BATON
        ? Scheduler.create(SchedulerPolicy.builder().kind(SchedulerKind.USER_MODE).build())
        : (ExecutorService)
            Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  @SuppressWarnings("ThreadPriorityCheck") // It is what is measured.
  void yieldNow() {
    if (this == BATON) {
      Context.yieldNow();
    } else {
      Thread.yield();
    }
  }
}
