package dev.baton.internal;

import static java.util.Objects.requireNonNull;

import dev.baton.Action;
import dev.baton.Task;
import dev.baton.TaskGroup;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A task group's fast path: the context that opened it forks tasks and runs them itself, with no
 * atomic update. A steal, a failure, a cancellation or another thread gives the group a {@link
 * GroupLedger}, and from then on its waits go through {@link GroupWait}.
 *
 * <p>A stack overflow can strike at any call, so there is no unguarded call between counting a task
 * and queuing it, or between claiming a task and counting it finished.
 */
public final class ForkGroup extends StealableChore<@Nullable Object> implements TaskGroup {
  private static final AtomicReferenceFieldUpdater<ForkGroup, GroupLedger> LEDGER =
      AtomicReferenceFieldUpdater.newUpdater(ForkGroup.class, GroupLedger.class, "ledger");

  // For the opener's plain reads: a volatile read soon after a volatile write stalls like a fence.
  private static final VarHandle PLAIN_LEDGER =
      Handles.field(MethodHandles.lookup(), "ledger", GroupLedger.class);
  private static final VarHandle FINISHED =
      Handles.field(MethodHandles.lookup(), "finished", int.class);

  private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), "state", byte.class);

  // The states. A group is shared from the first fork that is not its opener's own.
  private static final byte OPEN = 0;
  private static final byte SHARED = 1;
  private static final byte CLOSED = 2;

  /**
   * How deeply groups may nest. A stolen level gets a fresh stack, so without a limit an endless
   * recursion would end only with the memory.
   */
  static final int MOST_LEVELS = 30_000;

  /** Null if the group was opened away from its scheduler; it then has a ledger from the start. */
  private @Nullable ExecutionContext opener;

  /** How many task groups this one is or lies within. */
  private short depth;

  // Written by the opener's fast path alone. All other counts are in the ledger.
  int forked;
  volatile int finished;

  /** What a task threw in the fast path, until the ledger has it. Published by finished. */
  @Nullable Throwable unreported;

  private volatile byte state;
  volatile @Nullable GroupLedger ledger;

  private ForkGroup(@Nullable ExecutionContext opener, @Nullable ForkGroup parent, int depth) {
    super(parent, null);
    this.opener = opener;
    this.depth = (short) depth;
  }

  public static ForkGroup open(ExecutionContext context) {
    ForkGroup parent = context.cursor.scope;
    return context.away
        ? openAway(parent, context.currentHost())
        : new ForkGroup(context, parent, depthBelow(parent));
  }

  /** Opens a group that has no fast path. */
  static ForkGroup openAway(@Nullable ForkGroup parent, Host host) {
    if (host != ExecutionContext.current().home) {
      CancellationTree.noteCrossing(parent);
    }
    ForkGroup group = new ForkGroup(null, parent, depthBelow(parent));
    group.ledger = new GroupLedger(group, host);
    return group;
  }

  /** Makes a group that never gets a task, and only gives a stretch of code its cancellation. */
  static ForkGroup scope(@Nullable ExecutionContext opener, @Nullable ForkGroup parent) {
    ForkGroup scope = new ForkGroup(opener, parent, parent == null ? 0 : parent.depth);
    if (opener == null) {
      scope.ledger = new GroupLedger(scope, null);
    }
    return scope;
  }

  private static int depthBelow(@Nullable ForkGroup parent) {
    int depth = parent == null ? 1 : parent.depth + 1;
    if (depth > MOST_LEVELS) {
      throw new StackOverflowError("Task groups are nested more than " + MOST_LEVELS + " deep");
    }
    return depth;
  }

  @Override
  public <T extends @Nullable Object> Task<T> fork(Callable<T> body) {
    requireNonNull(body, "body");
    ExecutionContext context = opener;
    if (context == null
        || context.thread != Thread.currentThread()
        || seemsClosed()
        || !context.isCalm()) {
      return forkSlowly(body);
    }
    return forkAsOpener(context, body);
  }

  @SuppressWarnings("unchecked") // The chore's value is what the body returns.
  private <T extends @Nullable Object> Task<T> forkAsOpener(
      ExecutionContext context, Callable<T> body) {
    Callable<T> wrapped = context.propagating(body);
    WorkStealingQueue queue = context.queue;
    if (queue.isSpent()) {
      context.renewQueue();
    }
    StealableChore<?> chore =
        forked == 0 && work == null && value == null ? this : new StealableChore<>(this, null);
    chore.work = wrapped;
    forked++;
    try {
      queue.push(chore);
    } catch (StackOverflowError overflow) {
      forked--;
      throw overflow;
    }
    if (context.searchers.isZero()) {
      context.signalWork();
    }
    return (Task<T>) chore;
  }

  private <T extends @Nullable Object> Task<T> forkSlowly(Callable<T> body) {
    if (isClosed()) {
      throw Failures.closed();
    }
    ExecutionContext context = ExecutionContext.current();
    context.checkpoint();
    return context == opener && !context.away
        ? forkAsOpener(context, body)
        : ledger().fork(context, body);
  }

  @Override
  public void run(Action body) {
    fork(StealableChore.callable(requireNonNull(body, "body")));
  }

  @Override
  public void await() {
    boolean alone = isOpenerAlone();
    if (!(alone && (forked == 1 ? finishOnlyTask() : finishInline()))) {
      GroupWait.await(this, alone).throwIfCancelled();
    }
  }

  @Override
  public Status awaitStatus() {
    boolean alone = isOpenerAlone();
    return alone && finishInline() ? Status.COMPLETED : GroupWait.await(this, alone).status();
  }

  /** Whether the caller is the opener, and nothing has yet called for a ledger. */
  private boolean isOpenerAlone() {
    return mayFinishInline() && seemsUnshared();
  }

  boolean mayFinishInline() {
    ExecutionContext context = opener;
    return context != null
        && context.thread == Thread.currentThread()
        && context.cursor.scope == parent
        && unreported == null;
  }

  /** Like {@link #finishInline}, for a group of one task. Without a loop it is a fifth faster. */
  @SuppressWarnings("NullAway") // The caller is the opener.
  private boolean finishOnlyTask() {
    ExecutionContext context = opener;
    if (!context.isCalm()
        || context.thread.isInterrupted()
        || context.queue.peek() != this
        || !context.queue.claimNewest()) {
      return finishInline();
    }
    boolean failed = false;
    context.cursor.scope = this;
    try {
      call();
    } catch (Throwable failure) {
      work = failure;
      unreported = failure;
      failed = true;
    }
    context.cursor.scope = parent;
    finished = 1; // As in finishInline(), which does the rest if there is any.
    return (!failed && ledger == null && forked == 1 && context.unclosed == null)
        || finishInline(failed);
  }

  boolean finishInline() {
    return finishInline(/* failed= */ false);
  }

  /**
   * Runs the group's tasks off the top of the opener's queue; true if that was all it took.
   *
   * @param failed whether one has failed. A waiter on another thread may clear {@link #unreported}.
   */
  @SuppressWarnings("NullAway") // The caller is the opener.
  private boolean finishInline(boolean failed) {
    ExecutionContext context = opener;
    int count = forked;
    int done = (int) FINISHED.get(this);
    try {

      while (done != count && !failed && forked == count && !seemsCancelled() && context.isCalm()) {
        StealableChore<?> chore = context.queue.popIfOf(this);
        if (chore == null) {
          break;
        }
        context.cursor.scope = this;
        try {
          chore.callUnlessInterrupted(context.thread);
        } catch (Throwable failure) {
          chore.work = failure;
          unreported = failure;
          failed = true;
        }
        context.cursor.scope = parent;
        done++;
      }
      // Counted only now, as nobody's wait can end while a task of the group runs here.
      finished = done;
      // Pairs with a waiter on another thread, which installs the ledger and then reads finished:
      // either it sees the last count, or this sees its ledger and wakes it.
      GroupLedger shared = ledger;
      if (shared == null) {
        return done == forked && !failed && context.unclosed == null;
      }
      StackHeadroom.require();
      shared.afterInlineTask();
      return false;
    } catch (StackOverflowError overflow) {
      finished = done;
      GroupLedger shared = ledger;
      if (shared != null) {
        shared.nextOwed = context.owed;
        context.owed = shared;
        context.attention = ExecutionContext.ALERT;
      }
      throw overflow;
    }
  }

  /** Reads the ledger without a fence, so it sees one only if that happened before. */
  private boolean seemsUnshared() {
    return (GroupLedger) PLAIN_LEDGER.get(this) == null;
  }

  private boolean seemsCancelled() {
    GroupLedger shared = (GroupLedger) PLAIN_LEDGER.get(this);
    return shared != null && (shared.cancellation.isCancelled() || isClosed());
  }

  private boolean seemsClosed() {
    return (byte) STATE.get(this) == CLOSED;
  }

  boolean isClosed() {
    return state == CLOSED;
  }

  void markClosed() {
    state = CLOSED;
  }

  /** Makes the opener's close take the slow path, unless that has already happened. */
  void markShared() {
    if (state == OPEN) {
      STATE.compareAndSet(this, OPEN, SHARED);
    }
  }

  /** Counts a task that ended outside the fast path. */
  void countFinished() {
    GroupLedger shared = ledger();
    shared.markUnawaited();
    shared.countFinished();
  }

  @Override
  public void cancel() {
    CancellationTree.cancel(this);
  }

  @Override
  public void cancelAfter(Duration delay) {
    ledger().setDeadline(Waits.nanos(delay));
  }

  @Override
  public boolean isCancelled() {
    return CancellationTree.isCancelled(this);
  }

  @Override
  public void close() {
    try {
      // The CAS races with markShared() on one word, so it needs no fence, which would cost a
      // quarter of the time. With a plain store, another thread's task could outlive the close.
      if (!isOpener()
          || forked != (int) FINISHED.get(this)
          || !seemsUnshared()
          || unreported != null
          || !STATE.weakCompareAndSetPlain(this, OPEN, CLOSED)) {
        GroupWait.close(this);
      }
    } catch (StackOverflowError overflow) {
      ExecutionContext context = opener;
      if (context == null || context.thread != Thread.currentThread()) {
        context = ExecutionContext.current();
      }
      context.unclosed = new Object[] {this, context.unclosed};
      throw overflow;
    }
  }

  private boolean isOpener() {
    return opener != null && opener.thread == Thread.currentThread();
  }

  boolean isWithin(ForkGroup ancestor) {
    for (ForkGroup group = this;
        group != null && group.depth >= ancestor.depth;
        group = group.parent) {
      if (group == ancestor) {
        return true;
      }
    }
    return false;
  }

  Thread openedOn() {
    return opener != null ? opener.thread : ledger().maker;
  }

  @Nullable Host host() {
    return opener != null ? opener.home : ledger().host;
  }

  /** Returns the ledger, making it if there is none. */
  GroupLedger ledger() {
    GroupLedger shared = ledger;
    if (shared != null) {
      return shared;
    }
    LEDGER.compareAndSet(this, null, new GroupLedger(this, host()));
    return requireNonNull(ledger);
  }
}
