package dev.baton.usermode.internal;

import static java.util.Objects.requireNonNull;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.internal.Abandonable;
import dev.baton.internal.StackHeadroom;

/**
 * A virtual thread that a program made. Until its first mount it queues as a lightweight task, so
 * that threads which have begun go before new ones.
 */
final class ProgramThread extends Passenger implements Abandonable {
  private ProgramThread(VirtualCarriage carriage, GroupQueues group) {
    super(carriage, group);
  }

  static Thread unstarted(VirtualCarriage carriage, GroupQueues group, Runnable task) {
    requireNonNull(task, "task");
    ProgramThread own = new ProgramThread(carriage, group);
    own.thread =
        JdkAccess.newThread(own, () -> own.runChore(task), /* inheritThreadLocals= */ true);
    return own.thread;
  }

  private void runChore(Runnable task) {
    interruptIfStopping();
    try {
      task.run();
    } finally {
      VirtualContext used = context;
      if (used != null) {
        used.tidyAfterChore();
      }
    }
  }

  @Override
  void started() {
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      carriage.rejectIfShutdown();
      entered = carriage.enter();
      if (!entered) {
        carriage.rejectIfShutdown();
      }
      try {
        queue();
      } catch (OutOfMemoryError noRoom) {
        ended(); // The JDK ends a thread that fails to start.
        throw noRoom;
      }
    }
  }

  private void queue() {
    carriage.register(this);
    if (carriage.limitsContexts()) {
      carriage.resume(new RunnableContext(this, group)); // At the limit no chore is taken.
    } else {
      carriage.offer(group, this);
    }
  }

  /** A thread that has been started has to run, if only to find itself interrupted. */
  @Override
  public void abandon() {
    carriage.resume(new RunnableContext(this, group));
  }

  @Override
  public void run() {
    throw new UnsupportedOperationException("A thread is mounted, not run");
  }
}
