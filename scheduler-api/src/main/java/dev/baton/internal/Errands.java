package dev.baton.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Runs a program's code, such as a logger or a callback, on a thread to itself. On the watcher, the
 * timer thread or a worker that is between tasks, it could block a thread that others depend on.
 */
public final class Errands {
  private static final Executor THREADS =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 200, MILLISECONDS, new SynchronousQueue<>(), Errands::newThread);

  private Errands() {}

  public static void run(String name, Runnable errand) {
    try {
      THREADS.execute(
          () -> {
            Thread.currentThread().setName(name);
            errand.run();
          });
    } catch (OutOfMemoryError noThread) {
      errand.run();
    }
  }

  private static Thread newThread(Runnable body) {
    Thread thread = new Thread(null, body, "baton-errand", 0, /* inheritThreadLocals= */ false);
    thread.setDaemon(true);
    return thread;
  }
}
