package dev.baton.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Runs a program's code, such as a logger or a callback, on a thread to itself. On the watcher, the
 * timer thread or a worker that is between tasks, it could block a thread that others depend on.
 */
public final class CallbackThreads {
  private static final Executor THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          200,
          MILLISECONDS,
          new SynchronousQueue<>(),
          CallbackThreads::newThread);

  private CallbackThreads() {}

  public static void run(String name, Runnable callback) {
    try {
      Runnable named =
          () -> {
            Thread.currentThread().setName(name);
            callback.run();
          };
      UsualPriority.run(() -> THREADS.execute(named));
    } catch (OutOfMemoryError noThread) {
      callback.run();
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // It would have its creator's.
  private static Thread newThread(Runnable body) {
    Thread thread = new Thread(null, body, "baton-callback", 0, /* inheritThreadLocals= */ false);
    thread.setDaemon(true);
    thread.setPriority(Thread.NORM_PRIORITY);
    return thread;
  }
}
