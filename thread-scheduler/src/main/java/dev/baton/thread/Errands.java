package dev.baton.thread;

/**
 * Runs a program's code, such as a logger or a callback, on a thread of its own. On the watcher, or
 * on a worker that is between tasks, it could block the one thread that others depend on.
 */
final class Errands {
  private Errands() {}

  static void run(String name, Runnable errand) {
    try {
      Thread thread = new Thread(null, errand, name, 0, /* inheritThreadLocals= */ false);
      thread.setDaemon(true);
      thread.start();
    } catch (OutOfMemoryError noThread) {
      errand.run();
    }
  }
}
