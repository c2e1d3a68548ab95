package dev.baton.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Runs a program's code, such as a logger or a callback, on a thread to itself. On the watcher, the
 * timer thread or a worker that is between tasks, it could block a thread that others depend on.
 */
public final class CallbackThreads {
  private static volatile Source source = new Source();

  private static final ThreadPoolExecutor THREADS =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 200, MILLISECONDS, new SynchronousQueue<>(), source);

  /** Makes and starts the threads. A scheduler that knows what they could inherit replaces it. */
  public static class Source implements ThreadFactory {
    @Override
    public Thread newThread(Runnable body) {
      Thread thread = new Thread(null, body, "baton-callback", 0, /* inheritThreadLocals= */ false);
      thread.setDaemon(true);
      return thread;
    }

    /** Runs a brief job that may start a thread, and throws what it throws. */
    protected void runStarter(Runnable job) {
      job.run();
    }
  }

  private CallbackThreads() {}

  public static void takeFrom(Source replacement) {
    THREADS.setThreadFactory(replacement);
    source = replacement;
  }

  public static void run(String name, Runnable callback) {
    try {
      Runnable named =
          () -> {
            Thread.currentThread().setName(name);
            callback.run();
          };
      source.runStarter(() -> THREADS.execute(named));
    } catch (OutOfMemoryError noThread) {
      callback.run();
    }
  }
}
