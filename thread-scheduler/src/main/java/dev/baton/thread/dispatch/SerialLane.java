package dev.baton.thread.dispatch;

import dev.baton.groups.GroupQueues;
import dev.baton.thread.contexts.Lifecycle;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Takes a serial scheduler's tasks to the one thread that runs them all, and runs nothing else.
 * Programs rely on that for locks, thread-locals and native handles. The limit of one task in
 * flight means that the lane never holds more than one.
 */
public abstract class SerialLane implements Lane, Assignment {

  private static final Object ASLEEP = new Object();

  final Dispatcher dispatcher;
  final Lifecycle lifecycle;

  /** The next task, null while the thread is sure to look again, or {@link #ASLEEP}. */
  private final AtomicReference<@Nullable Object> state = new AtomicReference<>(ASLEEP);

  /** The group of the task in the lane. Published along with that. */
  private GroupQueues group;

  SerialLane(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
    lifecycle = dispatcher.lifecycle;
    group = dispatcher.rings.first().defaultGroup();
  }

  /** Stores the next task, and returns whether the caller has to wake the thread. */
  final boolean put(GroupQueues into, Runnable task) {
    group = into;
    return state.getAndSet(task) == ASLEEP;
  }

  @Override
  public final GroupQueues group() {
    return group;
  }

  final boolean hasTask() {
    return state.get() instanceof Runnable;
  }

  /** Any thread may take the task. */
  @Override
  public final @Nullable Runnable next() {
    return state.get() instanceof Runnable task && state.compareAndSet(task, null) ? task : null;
  }

  /** Fails if a task has come. Whoever brings a later one wakes the thread. */
  final boolean trySleep() {
    return state.compareAndSet(null, ASLEEP);
  }
}
