package dev.baton.internal;

import dev.baton.Context;
import dev.baton.policy.Propagator;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A stack that can fork and wait: a scheduler's worker, or an outside thread. This class holds what
 * the fork fast path touches; the rest is in {@link SlowPaths}.
 *
 * <p>Only the context's own thread uses it, except where a member says otherwise.
 */
public abstract class ExecutionContext extends SlowPaths {
  // The values of the attention word.
  static final int CALM = 0;
  static final int ALERT = 1;

  /** Calm, and thieves have enough to steal, so that joins need not fork. */
  private static final int STOCKED = 2;

  private static final VarHandle ATTENTION =
      Handles.field(MethodHandles.lookup(), "attention", int.class);
  private static final ThreadLocal<ExecutionContext> OUTSIDE =
      new ThreadLocal<>() {
        @Override
        protected ExecutionContext initialValue() {
          Supplier<@Nullable ExecutionContext> source = carriedContexts;
          ExecutionContext carried = source == null ? null : source.get();
          return carried != null ? carried : new OutsideContext(new Parker(Thread.currentThread()));
        }
      };

  private static volatile @Nullable Supplier<@Nullable ExecutionContext> carriedContexts;

  protected final Thread thread;

  /** The scheduler that this context works for; null on an outside thread. */
  final @Nullable Host home;

  final SearcherCount searchers;
  private final @Nullable Propagator<?> propagator;

  /** One test on the fork path stands for both reasons: a propagator, and a recording. */
  private boolean wrapsForks;

  /**
   * The one word that forks, joins and loop chunks read. Unless it is {@link #ALERT}, the context
   * holds a virtual processor that is not recalled, its task is not cancelled, and new groups run
   * here. Any thread may {@link #alert} it.
   */
  volatile int attention = ALERT;

  WorkStealingQueue queue = new WorkStealingQueue(this);
  Cursor cursor = new Cursor(null);

  /** Whether tasks forked now must go through a scheduler's FIFO, and none may run here. */
  boolean away;

  /** Groups whose waiters this context could not wake for lack of stack. */
  @Nullable GroupLedger owed;

  /**
   * Groups that this context could not close for lack of stack: one, and then the rest. An array,
   * because making one takes no call.
   */
  @Nullable Object @Nullable [] unclosed;

  /** Whether the program has said that the running task may block. The watcher reads it racily. */
  public boolean expectsBlocking;

  /** The sleep that stopping the scheduler must end. Any thread may read it. */
  volatile @Nullable Waiter sleeper;

  /** Any sleep, for dumps, whose racy read may only be late. */
  @Nullable Waiter waiting;

  private @Nullable AttachmentFrame attachment;
  private boolean blocking;
  private int sectionCount;
  private @Nullable BlockToken token;

  /**
   * Holds the group whose task is running. It is replaced along with the queue's array, so that it
   * stays young and the stores around every task skip the collector's barrier.
   */
  static final class Cursor {
    @Nullable ForkGroup scope;

    Cursor(@Nullable ForkGroup scope) {
      this.scope = scope;
    }
  }

  protected ExecutionContext(Thread thread, @Nullable Host home, SearcherCount searchers) {
    this.thread = thread;
    this.home = home;
    this.searchers = searchers;
    this.propagator = home == null ? null : home.policy().propagator().orElse(null);
    this.wrapsForks = propagator != null;
    this.away = home == null;
  }

  public static ExecutionContext current() {
    return Thread.currentThread() instanceof ContextThread worker ? worker.context : OUTSIDE.get();
  }

  /** Names who makes the context of a calling thread that a scheduler carries, on first need. */
  public static void findCarriedWith(Supplier<@Nullable ExecutionContext> source) {
    carriedContexts = source;
  }

  /** Makes a guest, or its outside context again, the calling thread's context. */
  static void setCurrent(ExecutionContext context) {
    OUTSIDE.set(context);
  }

  public final Thread thread() {
    return thread;
  }

  // Attention.

  public final boolean isCalm() {
    return (int) ATTENTION.getOpaque(this) != ALERT;
  }

  final boolean mayJoinWithoutForking() {
    return (int) ATTENTION.getOpaque(this) == STOCKED;
  }

  /** Sets or clears {@link #STOCKED}, and loses no alert by it. */
  final void setStocked(boolean stocked) {
    int seen = attention;
    int wanted = stocked ? STOCKED : CALM;
    if (seen != ALERT && seen != wanted) {
      ATTENTION.compareAndSet(this, seen, wanted);
    }
  }

  /** Any thread: follows a steal from this context. */
  final void noteSteal() {
    if (attention == STOCKED) {
      alert();
    }
  }

  /** Sends the next fork, join or loop chunk through {@link #attend}. Set the reason first. */
  public final void alert() {
    attention = ALERT;
  }

  /** Answers a recall if there is one, and returns whether the running task is cancelled. */
  public final boolean checkpoint() {
    return !isCalm() && attend();
  }

  private boolean attend() {
    boolean calm = false;
    try {
      // Cleared before the reasons are read, as alert() is set after its reason is written, so an
      // alert that this store overwrites is not lost.
      attention = CALM;
      wakeOwedWaiters();
      boolean seated = blocking || repay();
      boolean cancelled = isCancelled();
      calm = seated && !cancelled && !away;
      return cancelled;
    } finally {
      if (!calm) {
        attention = ALERT;
      }
    }
  }

  /** Whether the running task is cancelled. Never gives up the virtual processor. */
  public final boolean isCancelled() {
    return CancellationTree.isCancelled(cursor.scope, home);
  }

  private void wakeOwedWaiters() {
    for (GroupLedger ledger = owed; ledger != null; ledger = owed) {
      StackHeadroom.require();
      owed = ledger.nextOwed;
      ledger.nextOwed = null;
      ledger.afterInlineTask();
    }
  }

  // Scopes and forks.

  /** Makes a group the running task's, and returns the one before. */
  final @Nullable ForkGroup enter(ForkGroup scope) {
    ForkGroup outer = cursor.scope;
    cursor.scope = scope;
    return outer;
  }

  final void renewQueue() {
    listQueue();
    requestWatch(); // For a push that the last searcher misses.
    cursor = new Cursor(cursor.scope);
    queue.renew();
  }

  /** Pushes a chore that its group has already counted. The caller has checked the headroom. */
  final void push(StealableChore<?> chore) {
    if (queue.isSpent()) {
      renewQueue();
    }
    queue.push(chore);
    signalAfterPush();
  }

  /** Follows a push onto one of the context's own queues. */
  protected final void signalAfterPush() {
    if (searchers.seemsZero()) {
      signalWork();
    }
  }

  /** Moves tasks of a stolen one's group to this context's queue, and returns how many. */
  public final int stealSiblings(WorkStealingQueue victim, StealableChore<?> stolen) {
    int count = 0;
    try {
      StealableChore<?>[] batch = new StealableChore<?>[WorkStealingQueue.BATCH_SIZE];
      if (!queue.hasRoomForBatch()) {
        renewQueue();
      }
      count = victim.stealBatch(stolen.group(), batch);
      for (int index = count - 1; index >= 0; index--) {
        queue.push(batch[index]); // So that the oldest runs first.
      }
      signalWork(); // A searcher may have given up while they were in neither queue.
    } catch (OutOfMemoryError noRoom) {
      // The caller holds a chore that nobody else can run, and will meet the error soon enough.
    }
    return count;
  }

  public final WorkStealingQueue queue() {
    return queue;
  }

  /** Gives the context a new work-stealing queue, as the old one stays behind with its group. */
  public final void replaceQueue() {
    WorkStealingQueue fresh = new WorkStealingQueue(this);
    fresh.inheritCount(queue);
    queue = fresh;
  }

  // Which scheduler is current.

  /** The scheduler that new task groups use. */
  public final Host currentHost() {
    if (attachment != null) {
      return attachment.host;
    }
    return home != null ? home : Schedulers.defaultScheduler();
  }

  public final @Nullable Host home() {
    return home;
  }

  /** Whether the scheduler's tasks may run on this stack now. */
  public final boolean runsTasksOf(Host host) {
    return home == host && !away;
  }

  final @Nullable AttachmentFrame attachment() {
    return attachment;
  }

  final void setAttachment(@Nullable AttachmentFrame innermost) {
    attachment = innermost;
    updateAway();
  }

  private void updateAway() {
    away = home == null || blocking || (attachment != null && attachment.host != home);
    attention = ALERT;
  }

  // Blocking.

  public final boolean isBlocking() {
    return blocking;
  }

  /** Tells one blocking section from the next. The watcher reads it racily. */
  public final int sectionCount() {
    return sectionCount;
  }

  final void setBlocking(boolean inSection) {
    sectionCount += inSection ? 1 : 0;
    blocking = inSection;
    updateAway();
  }

  /** The handle that {@link Context#current()} returns, which lasts as long as the chore. */
  public final BlockToken token() {
    if (token == null) {
      token = new BlockToken(thread);
    }
    return token;
  }

  /** Wraps a body so that it runs with this thread's state, if the policy asks for that. */
  public final <T extends @Nullable Object> Callable<T> propagating(Callable<T> body) {
    return wrapsForks ? wrapFork(body) : body;
  }

  protected <T extends @Nullable Object> Callable<T> wrapFork(Callable<T> body) {
    return propagator == null ? body : Propagation.capture(propagator).around(body);
  }

  /** While this is on, every fork goes through {@link #wrapFork}. */
  public final void recordForks(boolean on) {
    wrapsForks = on || propagator != null;
  }

  /** Clears whatever a finished chore left behind, so that the next one starts clean. */
  public final void tidyAfterChore() {
    if (!isTidy()) {
      tidy();
    }
  }

  final boolean isTidy() {
    return token == null && owed == null && unclosed == null && attachment == null;
  }

  private void tidy() {
    token = null;
    wakeOwedWaiters();
    GroupWait.closeUnclosed(this);
    if (attachment != null && home != null) {
      String name = attachment.host.policy().name();
      setAttachment(null);
      home.report(
          new IllegalStateException("A task ended with scheduler " + name + " still attached"));
    }
  }
}
