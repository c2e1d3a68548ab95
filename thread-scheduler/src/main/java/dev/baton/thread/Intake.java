package dev.baton.thread;

import static java.util.Objects.requireNonNull;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.SchedulingRing;
import dev.baton.groups.Search;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.Propagator;
import dev.baton.policy.SchedulerPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Where lightweight tasks come in: accepts or rejects each, and puts it in the right queue. */
final class Intake {
  private final ThreadScheduler scheduler;
  private final Dispatcher dispatcher;
  private final Lifecycle lifecycle;
  private final boolean usesLocalQueues;
  private final boolean oneInbox;
  private final @Nullable Propagator<?> propagator;
  final @Nullable Admission admission;
  final DueTimers dueTimers = new DueTimers();

  /** Chores queued just too late, until their submitters take them back. Guarded by this. */
  private final List<Runnable> stranded = new ArrayList<>();

  Intake(ThreadScheduler scheduler) {
    this.scheduler = scheduler;
    this.dispatcher = scheduler.dispatcher;
    this.lifecycle = scheduler.lifecycle;
    SchedulerPolicy policy = scheduler.policy();
    usesLocalQueues = Search.usesLocalQueues(policy);
    oneInbox = dispatcher.rings.size() == 1 || policy.maxConcurrency() == 1;
    propagator = policy.propagator().orElse(null);
    admission = Admission.isNeeded(policy) ? new Admission(scheduler) : null;
  }

  /**
   * Accepts a program's task, subject to shutdown and the policy's limits.
   *
   * @param group null for the default group of the caller's ring
   */
  void submit(@Nullable GroupQueues group, Runnable task) {
    requireNonNull(task, "task");
    rejectIfShutdown();
    if (admission != null) {
      admission.submit(new Submission(task, group, propagator, admission));
    } else {
      enqueue(group, propagator == null ? task : new Submission(task, group, propagator, null));
    }
  }

  @Nullable Carriage carriage() {
    return scheduler.carriage;
  }

  void rejectIfShutdown() {
    if (lifecycle.isShutdown()) {
      throw rejection();
    }
  }

  /** Queues a chore, whatever the limits. Only a scheduler that has terminated rejects it. */
  void enqueue(@Nullable GroupQueues group, Runnable chore) {
    Worker worker = group == null && usesLocalQueues ? Worker.of(Thread.currentThread()) : null;
    if (worker != null && worker.scheduler == scheduler && worker.context.seat() != null) {
      WorkerContext context = worker.context;
      context.queues.pushLocal(context.sampleDue ? context.sample(chore) : chore);
      Watcher.armWithHeadroom();
    } else if (group != null
        || !usesLocalQueues
        || scheduler.carriage == null
        || !scheduler.carriage.tryPushLocal(chore)) {
      offer(group != null ? group : callersRing().defaultGroup(), chore);
    }
  }

  /** Like {@link #enqueue}, but always through the group's FIFO. */
  void offer(GroupQueues group, Runnable chore) {
    group.offer(Timed.ifWanted(group, chore));
    dispatcher.signal(group.preferredNode());
    // Pairs with Lifecycle.exit(), which reads the flag and then the queues: if this misses the
    // shutdown, that sees the chore.
    if (lifecycle.isShutdown()) {
      settleRaceWithShutdown(chore);
    }
  }

  /** Queues a timer that is due, so that it also runs if no seat comes free. */
  void offerDue(Runnable timer) {
    DueTimers.Entry entry = new DueTimers.Entry(timer);
    offer(callersRing().defaultGroup(), entry);
    dueTimers.add(entry);
  }

  void signal() {
    dispatcher.signal(GroupQueues.ANYWHERE);
  }

  SchedulingRing callersRing() {
    if (oneInbox) {
      return dispatcher.rings.first();
    }
    Worker worker =
        scheduler.carriage == null
            ? Worker.of(Thread.currentThread())
            : scheduler.carriage.callersWorker();
    return worker != null && worker.scheduler == scheduler
        ? worker.context.queues.ring()
        : dispatcher.rings.inboxOf(Thread.currentThread());
  }

  private void settleRaceWithShutdown(Runnable chore) {
    StackHeadroom.require();
    if (lifecycle.enter()) {
      lifecycle.exit(); // Termination now has to read the queues afresh.
    } else if (reclaim(chore)) {
      throw rejection();
    }
  }

  /** Whether the chore was still queued at termination; if not, it ran or was handed back. */
  private synchronized boolean reclaim(Runnable chore) {
    stranded.addAll(dispatcher.rings.drain());
    for (int index = 0; index < stranded.size(); index++) {
      if (Timed.unwrap(stranded.get(index)) == chore) {
        stranded.remove(index);
        return true;
      }
    }
    return false;
  }

  /** Takes out every task that has not started. The caller has entered the lifecycle. */
  List<Runnable> drain() {
    List<Runnable> held = admission == null ? List.of() : admission.drain();
    List<Runnable> entries = dispatcher.rings.drain();
    entries.addAll(held);
    List<Runnable> tasks = new ArrayList<>(entries.size());
    for (Runnable entry : entries) {
      Runnable task = claimTask(Timed.unwrap(entry));
      if (task != null) {
        tasks.add(task);
      }
    }
    return tasks;
  }

  /** Returns the task behind a queue's entry, or null if it has been started in another way. */
  private static @Nullable Runnable claimTask(Runnable entry) {
    Runnable chore = entry instanceof DueTimers.Entry due ? due.claim() : entry;
    if (chore instanceof Submission submission) {
      return submission.claim() ? submission.task : null;
    }
    return chore;
  }

  /** Lets submitters that are waiting for room find the scheduler shut down. */
  void wakeSubmitters() {
    if (admission != null) {
      admission.wakeSubmitters();
    }
  }

  /** Lets a serial scheduler's thread find it shut down, or terminated. */
  void wakeLane() {
    if (admission != null && admission.lane != null) {
      admission.lane.wakeToEnd();
    }
  }

  private RejectedExecutionException rejection() {
    return new RejectedExecutionException(
        "Scheduler " + scheduler.policy().name() + " has shut down");
  }
}
