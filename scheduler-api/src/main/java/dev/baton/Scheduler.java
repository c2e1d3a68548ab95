package dev.baton;

import static java.util.Objects.requireNonNull;

import dev.baton.fork.LeftBehind;
import dev.baton.internal.SchedulerBean;
import dev.baton.internal.SchedulerRegistry;
import dev.baton.internal.Schedulers;
import dev.baton.policy.GroupPolicy;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.waiting.ExecutionContext;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on the virtual processors that the resource manager grants it. All the schedulers of a
 * process share one budget of cores, so making many does not oversubscribe the machine.
 *
 * <p><b>Futures.</b> A task that waits for an unstarted future of its own scheduler gives that its
 * virtual processor, on another thread. Without a timeout it also lends its slot under {@code
 * maxInFlight}, as does each of its forks that waits so. Only where no thread can be had does an
 * untimed {@code get} or {@code invokeAll} run the task itself; a {@code cancel(true)} of the
 * waiter then takes effect when that returns. {@code get} on a finished future succeeds even in a
 * cancelled task. A cancelled future frees its place under {@code maxQueued} at once. If all of
 * {@code invokeAny}'s tasks fail, the first failure is the cause and the others are suppressed.
 *
 * <p><b>Timers.</b> A negative delay counts as none, and a deadline beyond about 255 years is never
 * reached. Waiting for a timer's future never runs it early; on a serial scheduler, a wait that
 * could never end throws {@link IllegalStateException}. On a preset, a timer without a delay keeps
 * its place among the tasks. A cancelled timer may keep a dropped scheduler from being collected
 * until it would have been due. If shutdown cancels a timer whose {@code Runnable} is itself a
 * future, it cancels that too.
 */
public interface Scheduler extends ScheduledExecutorService, AutoCloseable {
  /**
   * Creates a scheduler. It starts no thread until it has work. System properties override the
   * policy, as {@link dev.baton.policy.PolicyProperties} describes.
   *
   * @throws IllegalArgumentException if the policy names a node that the process cannot use, or an
   *     override has an unknown key or a bad value
   * @throws IllegalStateException if its kind or its explicit binding cannot be had
   */
  static Scheduler create(SchedulerPolicy policy) {
    return Schedulers.create(requireNonNull(policy, "policy"), ExecutionContext.current().home());
  }

  /**
   * Returns the scheduler that this thread last attached; otherwise the one that runs this task;
   * otherwise the default scheduler, which is created on first use and again if it is closed.
   */
  static Scheduler current() {
    return Schedulers.reveal(ExecutionContext.current().currentHost());
  }

  /**
   * Sets the policy that the default scheduler will be created with.
   *
   * @throws IllegalStateException if the default scheduler exists and is open
   */
  static void setDefaultPolicy(SchedulerPolicy policy) {
    Schedulers.setDefaultPolicy(requireNonNull(policy, "policy"));
  }

  /** Returns the schedulers that have not terminated, oldest first. */
  static List<Scheduler> all() {
    return SchedulerRegistry.unterminated();
  }

  /** The policy that the scheduler was created with, overrides included. */
  SchedulerPolicy policy();

  /** Makes this the calling thread's current scheduler until the result is closed. Nests. */
  Attachment attach();

  /**
   * Runs a task here and waits for its result. It throws, and treats an interrupt, as {@link
   * TaskGroup#await} does. One of this scheduler's own tasks simply calls it.
   */
  <T extends @Nullable Object> T invoke(Callable<T> task);

  /** Creates a schedule group that may run anywhere. */
  default ScheduleGroup createGroup(String name) {
    return createGroup(name, Location.anywhere());
  }

  /**
   * Creates a schedule group.
   *
   * @throws IllegalArgumentException if the scheduler cannot use that node
   */
  ScheduleGroup createGroup(String name, Location location);

  /**
   * Creates a schedule group with a weight and limits. From the first such group on, all the
   * scheduler's groups share its time by weight.
   */
  default ScheduleGroup createGroup(GroupPolicy policy) {
    return createGroup(policy, Location.anywhere());
  }

  /** Like {@link #createGroup(GroupPolicy)}, at a location. */
  default ScheduleGroup createGroup(GroupPolicy policy, Location location) {
    ScheduleGroup group = createGroup(policy.name(), location);
    group.setPolicy(policy);
    return group;
  }

  /**
   * Creates a message loop whose messages run here, free of the policy's limits.
   *
   * @throws java.util.concurrent.RejectedExecutionException if the scheduler has shut down
   */
  MessageLoop createLoop(String name);

  /**
   * Runs a task periodically, until it is cancelled or the scheduler shuts down.
   *
   * @throws java.util.concurrent.RejectedExecutionException if the scheduler has shut down
   */
  PeriodicTask repeat(Cadence cadence, Runnable task);

  /** How many tasks the scheduler could run at once now, if no other wanted the cores. */
  int virtualProcessorCount();

  /**
   * Changes the minimum and maximum concurrency. Workers beyond a lower maximum stop at their next
   * fork, join, loop chunk or chore boundary.
   *
   * @throws IllegalArgumentException if a policy could not hold these values
   */
  void setConcurrencyLimits(int minimum, int maximum);

  /** Changes the weight. */
  void setWeight(int weight);

  /**
   * Takes a snapshot of the scheduler's counts. That takes time in proportion to its groups and
   * contexts.
   */
  SchedulerMetrics metrics();

  /** How many tasks are still running that a {@link TaskSet} has left behind. */
  default int tasksLeftBehind() {
    return LeftBehind.on(this).size();
  }

  /**
   * Describes, for a person, what each context is running or waiting for and each group's backlog,
   * and points out wait cycles, stalls and limits that have been reached. It needs no worker, so it
   * works while the scheduler is wedged. It briefly stops the JVM, as a thread dump does.
   */
  String dump();

  /** Like {@link #dump}, for every scheduler that has not terminated. */
  static String dumpAll() {
    return Schedulers.dumpAll();
  }

  /**
   * Shows a {@link SchedulerMXBean} in the platform's MBean server until termination, as {@code
   * dev.baton:type=Scheduler,name="its name"}. A further bean of that name also has an {@code id}.
   */
  default ObjectName registerMBean() {
    return SchedulerBean.register(this);
  }

  /**
   * Completes when the scheduler has shut down and its last task has ended. Its callbacks may
   * block.
   */
  CompletionStage<Void> termination();

  /**
   * Shuts down, cancels every task group and interrupts running tasks. An unshielded wait then ends
   * with {@link InterruptedException} or {@link java.util.concurrent.CancellationException},
   * whichever comes first, and a running task's future gets that task's own outcome. An outside
   * thread that is taking part in its own loop is cancelled but not interrupted. If a returned task
   * is run and throws, the exception goes to the policy's handler.
   *
   * @return the tasks, timers and messages that never started; those that are Baton's futures are
   *     cancelled, but running one still runs its body
   */
  @Override
  List<Runnable> shutdownNow();

  /**
   * Shuts down, waits for the accepted tasks, and then cancels the timers and messages that are not
   * yet due. On a {@linkplain SchedulerPolicy#isPreset preset} it waits for those timers too. One
   * of the scheduler's own tasks does not wait. An interrupt turns this into {@link
   * #shutdownNow()}, keeps waiting, and keeps the flag.
   *
   * @throws CloseTimeoutException if the policy's close timeout passes first
   */
  @Override
  void close();

  /** A scheduler's attachment to a thread. */
  interface Attachment extends AutoCloseable {
    /**
     * Detaches.
     *
     * @throws IllegalStateException on another thread, or before an inner attachment is closed
     */
    @Override
    void close();
  }
}
