package dev.baton.thread.dispatch;

import dev.baton.fork.OutsideQueue;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.ListedStealQueue;
import dev.baton.groups.SchedulingRing;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.service.Retry;
import dev.baton.waiting.ExecutionContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts each lightweight chore in the right queue, and signals. It applies no limit. */
public final class ChoreRouter {
  public final DueTimers dueTimers = new DueTimers();

  private final Dispatcher dispatcher;
  private final ContextDriver driver;
  private final Lifecycle lifecycle;

  private final boolean oneInbox;

  /** Chores queued just too late, until their submitters take them back. Guarded by this. */
  private final List<Runnable> stranded = new ArrayList<>();

  ChoreRouter(
      SchedulerPolicy policy, Dispatcher dispatcher, ContextDriver driver, Lifecycle lifecycle) {
    this.dispatcher = dispatcher;
    this.driver = driver;
    this.lifecycle = lifecycle;

    oneInbox = dispatcher.rings.size() == 1 || policy.maxConcurrency() == 1;
  }

  /**
   * Queues a chore, perhaps as the calling worker's next. Only a scheduler that has terminated
   * rejects it.
   *
   * @param group null for the default group of the caller's ring
   */
  public void enqueue(@Nullable GroupQueues group, Runnable chore) {
    if (!driver.tryPushLocal(group, chore)) {
      offer(orDefault(group), chore);
    }
  }

  /** Like {@link #enqueue}, but always through the group's FIFO. */
  public void offer(GroupQueues group, Runnable chore) {
    group.offer(Timed.ifWanted(group, chore));
    dispatcher.signal(group.preferredNode());
    if (isTooLate() && reclaim(chore)) {
      throw lifecycle.rejection();
    }
  }

  /** Queues a timer that is due, so that it also runs if no seat comes free. */
  public void offerDue(Runnable timer) {
    DueTimers.Entry entry = new DueTimers.Entry(timer);
    offer(defaultGroup(), entry);
    dueTimers.add(entry);
  }

  /** Queues a chore that has left its queue and must go back. Waits for memory if need be. */
  public void putBack(Runnable chore) {
    Retry.insist(Retry.OFFER, orDefault(callersGroup()), chore);
    dispatcher.signal(GroupQueues.ANYWHERE);
  }

  /** The group of the calling task, unless that is a default one or another scheduler's. */
  public @Nullable GroupQueues callersGroup() {
    return ExecutionContext.current() instanceof HomeContext context
            && context.dispatcher == dispatcher
        ? context.programsGroup
        : null;
  }

  public GroupQueues orDefault(@Nullable GroupQueues group) {
    return group != null ? group : defaultGroup();
  }

  public GroupQueues defaultGroup() {
    return callersRing().defaultGroup();
  }

  public SchedulingRing callersRing() {
    if (oneInbox) {
      return dispatcher.rings.first();
    }
    Worker worker = driver.callersWorker();
    return worker != null
        ? worker.context.queues.ring()
        : dispatcher.rings.inboxOf(Thread.currentThread());
  }

  /** See {@link ForkHost#announcerOf}. */
  public Runnable announcerOf(OutsideQueue tasks) {
    GroupQueues group = orDefault(callersGroup());
    ListedStealQueue listed = new ListedStealQueue(tasks, group.ring());
    return () -> {
      group.list(listed);
      dispatcher.signal(group.preferredNode());
      if (isTooLate()) {
        throw lifecycle.rejection();
      }
    };
  }

  /**
   * Call after queuing. Pairs with Lifecycle.exit(), which reads the flag and then the queues: if
   * this misses the shutdown, that sees the chore.
   */
  private boolean isTooLate() {
    if (!lifecycle.isShutdown()) {
      return false;
    }
    StackHeadroom.require();
    if (!lifecycle.enter()) {
      return true;
    }
    lifecycle.exit(); // Termination now has to read the queues afresh.
    return false;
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

  /** Takes out every lightweight chore, each still in its wrappers. */
  public List<Runnable> drain() {
    return dispatcher.rings.drain();
  }
}
