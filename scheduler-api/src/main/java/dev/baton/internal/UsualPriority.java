package dev.baton.internal;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Lets code that cannot see the resource manager start threads that do not inherit a background
 * worker's priority.
 */
public final class UsualPriority {
  private static volatile @Nullable Executor runner;

  private UsualPriority() {}

  /** Names who runs a job on a thread of the usual priority, and waits for it. */
  public static void provideWith(Executor provider) {
    runner = provider;
  }

  /** Runs a brief job that starts a thread, and throws what it throws. */
  public static void run(Runnable job) {
    Executor provided = runner;
    if (provided == null) {
      job.run();
    } else {
      provided.execute(job);
    }
  }
}
