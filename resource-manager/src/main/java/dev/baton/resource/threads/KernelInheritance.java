package dev.baton.resource.threads;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Keeps from a new thread what Linux passes on from the one that starts it. A CPU mask and a memory
 * policy can be shed afterwards. A low priority cannot, so another thread has to do the starting.
 *
 * <p>Until some thread has been pinned or lowered there is nothing to do. Whoever is about to do
 * that first names the remedy.
 */
public final class KernelInheritance {
  private static volatile @Nullable Executor unlowered;
  private static volatile @Nullable Runnable unpin;

  private KernelInheritance() {}

  /** Names who runs a job at the usual priority, waits for it, and throws what it throws. */
  public static void avoidPriorityWith(Executor runner) {
    unlowered = runner;
  }

  /** Names what gives the calling thread the process's mask and memory policy again. */
  public static void shedBindingWith(Runnable action) {
    unpin = action;
  }

  /** Starts a thread, at the process's priority even if the caller has been lowered. */
  public static void start(Thread thread) {
    if (unlowered == null) {
      thread.start(); // A lambda would slow a cold start.
    } else {
      runUnlowered(thread::start);
    }
  }

  /** Runs a brief job that starts threads, on another thread if the caller has been lowered. */
  public static void runUnlowered(Runnable job) {
    Executor runner = unlowered;
    if (runner == null) {
      job.run();
    } else {
      runner.execute(job);
    }
  }

  /** Called by a new thread, which has the binding of whoever started it. */
  public static void shedBinding() {
    Runnable action = unpin;
    if (action != null) {
      action.run();
    }
  }
}
