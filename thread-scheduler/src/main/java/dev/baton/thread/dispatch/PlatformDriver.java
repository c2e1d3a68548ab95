package dev.baton.thread.dispatch;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.thread.recording.FlightEvents;
import dev.baton.thread.recording.Recording;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The driver whose contexts are its workers: each runs chores on its own platform thread. */
public final class PlatformDriver implements ContextDriver {
  private final Dispatcher dispatcher;

  /** The watcher's: contexts that were resumed without a seat, and may still be running. */
  private final List<WorkerContext> rescued = new ArrayList<>();

  public PlatformDriver(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  @Override
  public Worker newWorker(String name) {
    return new Worker(dispatcher, name);
  }

  @Override
  public SerialLane newSerialLane() {
    return new PlatformLane(dispatcher);
  }

  @Override
  public boolean contextsAreWorkers() {
    return true;
  }

  @Override
  public @Nullable Worker callersWorker() {
    Worker worker = Worker.of(Thread.currentThread());
    return worker != null && worker.dispatcher == dispatcher ? worker : null;
  }

  @Override
  public boolean callerIsBusy() {
    return ExecutionContext.currentIfAny() instanceof WorkerContext caller && caller.isBusy();
  }

  @Override
  public boolean tryPushLocal(@Nullable GroupQueues group, Runnable chore) {
    Worker worker = callersWorker();
    return worker != null && worker.context.tryPushLocal(group, chore);
  }

  /** At that limit the pool has no thread to give, and a runnable context needs none. */
  @Override
  public boolean holdsBackAllWork() {
    return false;
  }

  /** Each rescued context that still runs makes the next wait longer, so overshoot grows slowly. */
  @Override
  public long rescuePatienceNanos() {
    rescued.removeIf(
        context -> context.seat() != null || context.thread().getState() != Thread.State.RUNNABLE);
    return Dispatcher.RESCUE_NANOS * (1 + rescued.size());
  }

  @Override
  public boolean rescue() {
    // A scheduler without any seat is waiting for its turn, which the resource manager bounds.
    RunnableContext runnable =
        dispatcher.proxy.active() > 0 ? dispatcher.rings.claimRunnable() : null;
    if (runnable == null) {
      return false;
    }
    WorkerContext context = WorkerContext.of(runnable);
    dispatcher.rescues.incrementAndGet();
    context.handOver(null, /* steer= */ false);
    rescued.add(context);
    if (Recording.on) {
      FlightEvents.compensation(
          dispatcher.label,
          context.thread(),
          "resumed beyond the budget, as nothing else progressed");
    }
    return true;
  }

  /** A guest's thread belongs to the program, so it is not interrupted. */
  @Override
  public void stopContexts() {
    for (WorkerContext context : dispatcher.pool.contexts) {
      if (context.thread() instanceof WorkerThread thread) {
        thread.interrupt();
      }
      Waits.rouse(context);
    }
  }

  @Override
  public Stream<Thread> threadsInTasks() {
    return dispatcher.pool.contexts.stream()
        .filter(context -> context.inTask)
        .map(WorkerContext::thread);
  }

  @Override
  public Stream<Thread> carriedThreads() {
    return Stream.empty();
  }

  @Override
  public Map<Thread, Thread> mountedThreads() {
    return Map.of();
  }

  @Override
  public Counts countContexts() {
    WorkerPool pool = dispatcher.pool;
    int unseated = 0;
    for (WorkerContext context : pool.contexts) {
      unseated += context.seat() == null && !context.idle ? 1 : 0;
    }
    return new Counts(pool.workerCount(), unseated, pool.spareCount());
  }
}
