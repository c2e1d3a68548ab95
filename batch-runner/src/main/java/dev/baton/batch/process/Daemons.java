package dev.baton.batch.process;

/** The runner's threads, none of which keeps the JVM alive. */
public final class Daemons {
  private Daemons() {}

  public static Thread create(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  public static void start(String name, Runnable task) {
    create(name, task).start();
  }
}
