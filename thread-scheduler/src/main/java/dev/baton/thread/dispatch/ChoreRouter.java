package dev.baton.thread.dispatch;

import dev.baton.fork.OutsideQueue;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.ListedStealQueue;
import dev.baton.groups.Sample;
import dev.baton.groups.SchedulingRing;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.service.Retry;
import dev.baton.waiting.ExecutionContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts each lightweight chore in the right queue, and signals. It applies no limit. */
public final class ChoreRouter extends Backend {
  public final DueTimers dueTimers = new DueTimers();

  private final Dispatcher dispatcher;
  public final ContextDriver driver;

  private final boolean oneInbox;

  /** Chores queued just too late, until their submitters take them back. Guarded by this. */
  private final List<Runnable> stranded = new ArrayList<>();

  ChoreRouter(
      SchedulerPolicy policy, Dispatcher dispatcher, ContextDriver driver, Lifecycle lifecycle) {
    super(lifecycle, dispatcher.rings);
    this.dispatcher = dispatcher;
    this.driver = driver;

    oneInbox = rings.size() == 1 || policy.maxConcurrency() == 1;
  }

  @Override
  public void enqueue(@Nullable GroupQueues group, Runnable chore) {
    if (!driver.tryPushLocal(group, chore)) {
      offer(orDefault(group), chore);
    }
  }

  @Override
  public void offer(GroupQueues group, Runnable chore) {
    queue(group, chore, Timed.ifWanted(group, chore));
  }

  private void queue(GroupQueues group, Runnable chore, Runnable entry) {
    group.offer(entry);
    dispatcher.signal(group.preferredNode());
    if (isTooLate() && reclaim(chore)) {
      throw lifecycle.rejection();
    }
  }

  @Override
  public void offerDue(Runnable timer) {
    DueTimers.Entry entry = new DueTimers.Entry(timer);
    GroupQueues group = defaultGroup();
    Sample sample = Timed.samplesItself(timer) ? null : group.meter.sample();
    queue(group, entry, Timed.ifWanted(group, entry, sample));
    dueTimers.add(entry);
  }

  /** Queues a chore that has left its queue and must go back. Waits for memory if need be. */
  public void putBack(Runnable chore) {
    Retry.insist(Retry.OFFER, orDefault(callersGroup()), chore);
    dispatcher.signal(GroupQueues.ANYWHERE);
  }

  @Override
  public @Nullable GroupQueues callersGroup() {
    return ExecutionContext.current() instanceof HomeContext context
            && context.dispatcher == dispatcher
        ? context.programsGroup
        : null;
  }

  @Override
  public SchedulingRing callersRing() {
    if (oneInbox) {
      return rings.first();
    }
    Worker worker = driver.callersWorker();
    return worker != null ? worker.context.queues.ring() : rings.inboxOf(Thread.currentThread());
  }

  @Override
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
    stranded.addAll(rings.drain());
    for (int index = 0; index < stranded.size(); index++) {
      if (Timed.unwrap(stranded.get(index)) == chore) {
        stranded.remove(index);
        return true;
      }
    }
    return false;
  }

  @Override
  public void drain(BiConsumer<GroupQueues, Runnable> taker) {
    rings.drain(taker);
  }

  @Override
  public void drain(GroupQueues group, Consumer<Runnable> taker) {
    group.drainLightweight(taker);
  }

  @Override
  public boolean hasWork() {
    return rings.hasWork();
  }

  @Override
  public void lookAgain() {
    dispatcher.lookAgain();
  }

  @Override
  public Lane newSerialLane() {
    return driver.newSerialLane();
  }

  @Override
  public void stopContexts() {
    driver.stopContexts();
  }

  @Override
  public Stream<Thread> threadsInTasks() {
    return driver.threadsInTasks();
  }
}
