package dev.baton.thread.engine;

import dev.baton.fork.ForkGroup;
import dev.baton.locks.LockQueue;
import dev.baton.spi.Engine;
import dev.baton.thread.recording.WaitSubjects;
import dev.baton.thread.tasks.TaskFuture;
import dev.baton.waiting.Waiter;
import java.util.List;
import java.util.stream.Stream;

/** Tells an engine what one of its contexts waits for. */
record EngineWait(EngineBackend backend, Waiter waiter) implements Engine.Wait {
  /** Without the identity that a dump gives, as that differs from run to run. */
  @Override
  public String description() {
    return WaitSubjects.describe(waiter.subject()).replaceFirst(" ?@\\p{XDigit}+", "");
  }

  @Override
  public List<Thread> awaited() {
    Object subject = waiter.subject();
    if (subject instanceof LockQueue lock) {
      return lock.holders();
    } else if (subject instanceof TaskFuture<?> future) {
      return Stream.ofNullable(future.runner()).toList();
    } else if (subject instanceof ForkGroup group) {
      return backend.contexts().stream()
          .filter(context -> WaitSubjects.groupsAround(context).contains(group))
          .map(EngineContext::thread)
          .toList();
    }
    return List.of();
  }

  @Override
  public boolean isOver() {
    return waiter.isDecided();
  }
}
