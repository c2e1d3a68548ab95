package dev.baton.thread.dispatch;

import dev.baton.resource.kernel.ThreadProbe;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** What an outside thread keeps from one stay on a scheduler to the next. */
final class Guest {
  private final ThreadProbe probe = ThreadProbe.ofCurrentThread();

  /** Weak, so that a thread never keeps a scheduler reachable. */
  private WeakReference<@Nullable WorkerContext> last = new WeakReference<>(null);

  WorkerContext contextOn(Dispatcher dispatcher) {
    WorkerContext context = last.get();
    if (context == null || context.dispatcher != dispatcher) {
      context = new WorkerContext(dispatcher, Thread.currentThread());
      context.observation.probe = probe;
      last = new WeakReference<>(context);
    }
    return context;
  }
}
