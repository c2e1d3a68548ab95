package dev.baton.usermode.internal;

import static java.lang.invoke.MethodType.methodType;

import dev.baton.groups.GroupQueues;
import dev.baton.internal.Spin;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * A context: a virtual thread that takes chore after chore from whichever carrier it is on. It
 * unmounts only when a chore blocks, or when the carrier's next work is another thread.
 *
 * <p>As in any pool, each task starts with a clear interrupt status, and thread-locals outlast it.
 */
final class PooledThread extends MountableThread implements Runnable {
  /**
   * In an array, so that the compiler cannot inline it. Where many tasks are blocked, most are
   * their context's first, and the loop's spilled registers would add a quarter to each saved
   * stack.
   */
  private static final MethodHandle[] FURTHER_CHORES = {findFurtherChores()};

  private @Nullable Runnable assigned;
  private boolean spare;

  private PooledThread(VirtualDriver driver, GroupQueues group) {
    super(driver, group);
  }

  private static MethodHandle findFurtherChores() {
    try {
      return MethodHandles.lookup()
          .findVirtual(PooledThread.class, "runFurtherChores", methodType(void.class));
    } catch (ReflectiveOperationException mistake) {
      throw new LinkageError("runFurtherChores", mistake);
    }
  }

  /** Returns a new context, started but never mounted. */
  static PooledThread start(VirtualDriver driver, GroupQueues group) {
    PooledThread pooled = new PooledThread(driver, group);
    pooled.thread = JdkAccess.newThread(pooled, pooled, /* inheritThreadLocals= */ false);
    pooled.thread.setName(driver.contextName);
    pooled.thread.setContextClassLoader(driver.classLoader);
    driver.register(pooled);
    try {
      pooled.thread.start();
    } catch (OutOfMemoryError failure) {
      driver.forget(pooled);
      throw failure;
    }
    return pooled;
  }

  @Override
  void started() {} // The carrier that made it mounts it.

  @Override
  boolean isLimited() {
    return true;
  }

  @Override
  boolean trySpare(VirtualCarrier on) {
    if (spare) {
      on.addSpare(this);
      driver.releaseContext();
    }
    return spare;
  }

  @Override
  void ended() {
    driver.releaseContext();
    super.ended();
  }

  /** Gives it a chore for its next mount. */
  void assign(Runnable chore, GroupQueues from) {
    assigned = chore;
    group = from;
    spare = false;
  }

  /** Ends a spare. */
  void dismiss() {
    spare = false;
    finish();
  }

  @Override
  public void run() {
    if (runChore()) {
      try {
        FURTHER_CHORES[0].invokeExact(this);
      } catch (Throwable failure) {
        throw JdkAccess.unchecked(failure);
      }
    }
  }

  @SuppressWarnings("UnusedMethod") // Called through its handle.
  private void runFurtherChores() {
    while ((findChore() || awaitChore()) && runChore()) {}
  }

  /** Returns false if it has been dismissed instead. */
  private boolean runChore() {
    Runnable chore = assigned;
    if (chore == null) {
      return false;
    }
    assigned = null;
    boolean fromQueue = carrier != null && carrier.isSeated(); // Not an overdue timer.
    hasStalled = false;
    inTask = true;
    VirtualContext used = context;
    if (used != null) {
      used.beginChore();
    }
    Thread.interrupted(); // An interrupt meant for the last chore stops here.
    interruptIfStopping();
    try {
      chore.run();
    } catch (Throwable failure) {
      driver.scheduler().report(failure);
    }
    used = context;
    if (used != null) {
      used.tidyAfterChore();
    }
    inTask = false;
    VirtualCarrier on = carrier;
    if (on != null) {
      on.countFinished(fromQueue && hasStalled);
    }
    return true;
  }

  private boolean findChore() {
    VirtualCarrier on = carrier;
    if (on == null) {
      return false;
    }
    Runnable chore;
    bound = true;
    try {
      chore = on.nextForMounted();
    } catch (OutOfMemoryError failure) {
      chore = null; // The worker's own search meets it again, and reports it.
    } finally {
      bound = false;
    }
    if (chore == null || VirtualCarrier.needsMount(chore)) {
      on.handedBack = chore;
      return false;
    }
    assigned = chore;
    if (group != on.group()) {
      group = on.group();
    }
    return true;
  }

  /** Becomes its carrier's spare, or returns false if it cannot. */
  private boolean awaitChore() {
    if (carrier == null || !carrier.hasRoomForSpare()) {
      return false;
    }
    // Yielding leaves the continuation with the carrier, whereas a late unpark could end a park.
    spare = true;
    Spin.yieldToSystem();
    // An overflow inside the JDK can leave a thread pinned for good, and then it has to end.
    boolean unmounted = !spare;
    spare = false;
    return unmounted;
  }
}
