package dev.baton.thread;

import dev.baton.internal.Parker;
import dev.baton.internal.Timers;
import dev.baton.resource.ResourceManager;
import dev.baton.thread.timer.TimerThread;

/** What a scheduler takes from the machine. Tests replace it piece by piece. */
public class Environment {
  private final ResourceManager resources;

  public Environment(ResourceManager resources) {
    this.resources = resources;
  }

  public ResourceManager resources() {
    return resources;
  }

  public Timers timers() {
    return SharedTimers.INSTANCE;
  }

  ThreadLimit threadLimit() {
    return ThreadLimit.ofProcess();
  }

  void watch(Lookout lookout) {
    Watcher.watch(lookout);
    RecorderLink.ensure();
  }

  public Parker parker(Thread thread) {
    return new Parker(thread);
  }

  /** Starts a worker. Throws {@link OutOfMemoryError} if the operating system refuses. */
  public void start(Thread worker) {
    worker.start();
  }

  /** Loaded on first need. */
  private static final class SharedTimers {
    static final Timers INSTANCE = new TimerThread(Watcher::takeOn);
  }
}
