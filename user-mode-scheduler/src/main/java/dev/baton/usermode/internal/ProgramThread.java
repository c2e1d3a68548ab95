package dev.baton.usermode.internal;

import static java.util.Objects.requireNonNull;

import dev.baton.groups.GroupQueues;
import dev.baton.internal.Abandonable;
import dev.baton.internal.StackHeadroom;

/**
 * A virtual thread that a program made. Until its first mount it queues as a lightweight task, so
 * that threads which have begun go before new ones.
 */
final class ProgramThread extends MountableThread implements Abandonable {
  private ProgramThread(VirtualDriver driver, GroupQueues group) {
    super(driver, group);
  }

  static Thread unstarted(VirtualDriver driver, GroupQueues group, Runnable task) {
    requireNonNull(task, "task");
    ProgramThread own = new ProgramThread(driver, group);
    own.thread =
        JdkAccess.newThread(own, () -> own.runChore(task), /* inheritThreadLocals= */ true);
    return own.thread;
  }

  private void runChore(Runnable task) {
    inTask = true; // Until it ends, which includes its handler.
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
      driver.rejectIfShutdown();
      entered = driver.enter();
      if (!entered) {
        driver.rejectIfShutdown();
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
    driver.register(this);
    if (driver.limitsContexts()) {
      driver.resume(this, group); // At the limit no chore is taken.
    } else {
      driver.offer(group, this);
    }
  }

  /** A thread that has been started has to run, if only to find itself interrupted. */
  @Override
  public void abandon() {
    driver.resume(this, group);
  }

  @Override
  public void run() {
    throw new UnsupportedOperationException("A thread is mounted, not run");
  }
}
