package dev.baton.thread;

import dev.baton.internal.Schedulers;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.threads.KernelInheritance;
import dev.baton.resource.threads.ThreadOrigin;
import dev.baton.spi.Timers;
import dev.baton.thread.contexts.ThreadLimit;
import dev.baton.thread.contexts.ThreadSource;
import dev.baton.thread.diagnostics.RecorderLink;
import dev.baton.thread.service.ExitGuard;
import dev.baton.thread.service.Registration;
import dev.baton.thread.service.Watcher;
import dev.baton.thread.timer.TimerThread;
import dev.baton.waiting.Parker;
import org.jspecify.annotations.Nullable;

/** What a scheduler takes from the machine. Tests replace it piece by piece. */
public class Environment implements ThreadSource {
  private static volatile @Nullable Timers sharedTimers;

  private final ResourceManager resources;

  private final ThreadOrigin origin = originOfNewScheduler();

  public Environment(ResourceManager resources) {
    this.resources = resources;
  }

  /** A scheduler belongs to its creator, but the default one's is merely its first user. */
  static ThreadOrigin originOfNewScheduler() {
    return Schedulers.isCallerMakingDefault() ? ThreadOrigin.SHARED : ThreadOrigin.ofCaller();
  }

  public ResourceManager resources() {
    return resources;
  }

  public Timers timers() {
    return systemTimers();
  }

  static Timers systemTimers() {
    Timers existing = sharedTimers;
    return existing != null ? existing : createSharedTimers();
  }

  @Override
  public ThreadLimit threadLimit() {
    return ThreadLimit.ofProcess();
  }

  @Override
  public ThreadOrigin origin() {
    return origin;
  }

  void watch(Registration registration) {
    Watcher.watch(registration);
    RecorderLink.ensure();
  }

  ExitGuard newExitGuard() {
    return new ExitGuard(origin);
  }

  @Override
  public Parker parker(Thread thread) {
    return new Parker(thread);
  }

  @Override
  public void start(Thread worker) {
    KernelInheritance.start(worker);
  }

  /** Not in a class initializer, which a stack overflow would make fail for good. */
  private static synchronized Timers createSharedTimers() {
    Timers timers = sharedTimers;
    if (timers == null) {
      timers = new TimerThread(Watcher::takeOn);
      sharedTimers = timers;
    }
    return timers;
  }
}
