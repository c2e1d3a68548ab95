package dev.baton.internal;

import dev.baton.Scheduler;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The schedulers that the program has created, for tools that show them all. */
public final class SchedulerRegistry {
  /** Hears of schedulers and groups on the thread that creates them. */
  public interface Observer {
    void schedulerCreated(Scheduler scheduler);

    void groupCreated(Scheduler scheduler, String group);
  }

  /** Each with its place in the order of creation. Weak, so that a dropped one is collected. */
  private static final Map<Scheduler, Long> SCHEDULERS = new WeakHashMap<>();

  private static final List<Observer> OBSERVERS = new CopyOnWriteArrayList<>();
  private static long created;

  private SchedulerRegistry() {}

  static void add(Scheduler scheduler) {
    synchronized (SCHEDULERS) {
      SCHEDULERS.put(scheduler, created++);
    }
    for (Observer observer : OBSERVERS) {
      observer.schedulerCreated(scheduler);
    }
  }

  public static void announceGroup(Scheduler scheduler, String group) {
    for (Observer observer : OBSERVERS) {
      observer.groupCreated(scheduler, group);
    }
  }

  public static List<Scheduler> unterminated() {
    synchronized (SCHEDULERS) {
      return SCHEDULERS.entrySet().stream()
          .sorted(Map.Entry.comparingByValue())
          .map(Map.Entry::getKey)
          .filter(scheduler -> scheduler != null && !scheduler.isTerminated())
          .toList();
    }
  }

  /**
   * Tells an observer of the schedulers that there are, and of all that are to come. It may hear
   * twice of one that is being created, and misses none.
   */
  public static void observe(Observer observer) {
    OBSERVERS.add(observer);
    unterminated().forEach(observer::schedulerCreated);
  }

  public static void stopObserving(Observer observer) {
    OBSERVERS.remove(observer);
  }
}
