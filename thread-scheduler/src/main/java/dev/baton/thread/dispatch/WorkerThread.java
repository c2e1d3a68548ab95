package dev.baton.thread.dispatch;

import static java.util.Objects.requireNonNull;

import dev.baton.resource.threads.ThreadOrigin;
import dev.baton.waiting.ContextThread;
import java.lang.ref.WeakReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The platform thread of a {@link Worker}. */
public final class WorkerThread extends ContextThread {
  /** Null while the thread does not refer to its scheduler. Only the thread itself changes it. */
  @Nullable Worker worker;

  /** Set by whoever wakes a resident worker, so that it is not collected before it has woken. */
  volatile @Nullable Worker wanted;

  private WorkerThread(ThreadGroup group, String name, long stackBytes) {
    super(group, name, stackBytes);
  }

  static WorkerThread create(ThreadOrigin origin, String name, long stackBytes) {
    return origin.make(
        new Function<ThreadGroup, WorkerThread>() { // A lambda would slow a cold start.
          @Override
          public WorkerThread apply(ThreadGroup group) {
            return new WorkerThread(group, name, stackBytes);
          }
        });
  }

  void attach(@Nullable Worker served) {
    worker = served;
    setContext(served == null ? null : served.context);
  }

  @Override
  public void run() {
    while (work() && sleepDetached(new WeakReference<>(worker))) {}
    attach(null); // A program may keep the ended thread.
  }

  private boolean work() {
    return requireNonNull(worker).run();
  }

  /** Returns false if the scheduler was collected meanwhile. */
  private boolean sleepDetached(WeakReference<@Nullable Worker> detached) {
    attach(null);
    LockSupport.park();
    attach(detached.get());
    return worker != null;
  }
}
