package dev.baton.thread.dispatch;

import dev.baton.fork.ForkHost;
import dev.baton.fork.OutsideQueue;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.SchedulingRing;
import dev.baton.groups.SchedulingRings;
import dev.baton.thread.contexts.Lifecycle;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What runs a scheduler's chores, as futures, limits, timers and shutdown see it: Baton's own
 * dispatcher, or a program's engine. It applies no limit.
 *
 * <p>It is a class so that the JIT binds its calls directly until a program loads a second kind.
 */
public abstract class Backend {
  public final Lifecycle lifecycle;
  public final SchedulingRings rings;

  protected Backend(Lifecycle lifecycle, SchedulingRings rings) {
    this.lifecycle = lifecycle;
    this.rings = rings;
  }

  /**
   * Queues a chore, perhaps as the calling worker's next. Only a scheduler that has terminated
   * rejects it.
   *
   * @param group null for the default group of the caller's ring
   */
  public abstract void enqueue(@Nullable GroupQueues group, Runnable chore);

  /** Like {@link #enqueue}, but always through the group's FIFO. */
  public abstract void offer(GroupQueues group, Runnable chore);

  /** Queues a timer that is due, so that it also runs if no seat comes free. */
  public abstract void offerDue(Runnable timer);

  /** See {@link ForkHost#announcerOf}. */
  public abstract Runnable announcerOf(OutsideQueue tasks);

  /** The group of the calling task, unless that is a default one or another scheduler's. */
  public abstract @Nullable GroupQueues callersGroup();

  public abstract SchedulingRing callersRing();

  public final GroupQueues orDefault(@Nullable GroupQueues group) {
    return group != null ? group : defaultGroup();
  }

  public final GroupQueues defaultGroup() {
    return callersRing().defaultGroup();
  }

  public abstract Lane newSerialLane();

  /** Whether any chore is queued. */
  public abstract boolean hasWork();

  /**
   * Takes out every lightweight chore, each still in its wrappers. The caller has entered the
   * lifecycle.
   */
  public abstract void drain(BiConsumer<GroupQueues, Runnable> taker);

  /** Like {@link #drain(BiConsumer)}, for one group. */
  public abstract void drain(GroupQueues group, Consumer<Runnable> taker);

  /** Makes sure that queued work is run, even if its submitter failed before it could signal. */
  public void lookAgain() {}

  /** Interrupts the contexts, and ends their waits that ignore interrupts. */
  public abstract void stopContexts();

  /** The threads that are in the middle of a task. Those that come and go may be missed. */
  public abstract Stream<Thread> threadsInTasks();

  /** See {@link dev.baton.spi.Engine#futureFailed}. */
  public void futureFailed(Throwable failure, FailedFuture future) {}

  /** A future whose task has thrown. */
  public interface FailedFuture {
    boolean isFailureRetrieved();
  }
}
