package dev.baton.fork;

import dev.baton.Scheduler;
import dev.baton.internal.Host;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A task that is still running although its set has been closed. */
public final class LeftBehind {
  private static final Set<LeftBehind> RUNNING = ConcurrentHashMap.newKeySet();

  private final Host host;
  private final Thread thread;
  private final long since;

  private LeftBehind(Host host, Thread thread) {
    this.host = host;
    this.thread = thread;
    this.since = host.timers().nanoTime();
  }

  static LeftBehind register(Host host, Thread thread) {
    LeftBehind task = new LeftBehind(host, thread);
    RUNNING.add(task);
    return task;
  }

  void ended() {
    RUNNING.remove(this);
  }

  @SuppressWarnings("ReferenceEquality") // A scheduler is equal only to itself.
  public static List<LeftBehind> on(Scheduler scheduler) {
    return RUNNING.stream().filter(task -> task.host == scheduler).toList();
  }

  public Thread thread() {
    return thread;
  }

  public long ageNanos() {
    return host.timers().nanoTime() - since;
  }
}
