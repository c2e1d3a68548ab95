package dev.baton.fork;

import static java.util.Objects.requireNonNull;

import dev.baton.Action;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.cancel.CancellationNode;
import dev.baton.cancel.CancellationTree;
import dev.baton.cancel.NestedScope;
import dev.baton.internal.Handles;
import dev.baton.internal.Host;
import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import dev.baton.waiting.Waits;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A task group's fast path: the context that opened it forks tasks and runs them itself. A steal, a
 * failure, a cancellation or another thread gives the group a {@link GroupLedger}, and from then on
 * its waits go through {@link GroupWait}.
 *
 * <p>A stack overflow can strike at any call, so there is no unguarded call between counting a task
 * and queuing it, or between claiming a task and counting it finished.
 */
public final class ForkGroup extends StealableChore<@Nullable Object>
    implements TaskGroup, NestedScope {
  private static final AtomicReferenceFieldUpdater<ForkGroup, GroupLedger> LEDGER =
      AtomicReferenceFieldUpdater.newUpdater(ForkGroup.class, GroupLedger.class, "ledger");

  // For the opener's plain reads: a volatile read soon after a volatile write stalls like a fence.
  private static final VarHandle PLAIN_LEDGER =
      Handles.field(MethodHandles.lookup(), "ledger", GroupLedger.class);
  private static final VarHandle PLAIN_TALLY =
      Handles.field(MethodHandles.lookup(), "tally", byte.class);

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
  private @Nullable ForkContext opener;

  /** How many task groups this one is or lies within, up to one that is apart. */
  private short depth;

  /**
   * The tasks that the opener's fast path has forked and not run. Only that writes it; all other
   * counts are in the ledger. A byte, which keeps a group at 40 bytes.
   */
  private volatile byte tally;

  /** What a task threw in the fast path, until the ledger has it. Published by the count. */
  @Nullable Throwable unreported;

  /** Not volatile, so that the JIT can tell that a new group is open without reading it. */
  private byte state;

  volatile @Nullable GroupLedger ledger;

  private ForkGroup(@Nullable ForkContext opener, @Nullable ForkGroup parent, int depth) {
    super(parent, null);
    this.opener = opener;
    this.depth = (short) depth;
  }

  public static ForkGroup open(ExecutionContext context) {
    ForkGroup parent = runningOn(context);
    return context.away
        ? openAway(parent, context.currentHost())
        : new ForkGroup((ForkContext) context, parent, depthBelow(parent));
  }

  /** The group whose task a context is running. */
  public static @Nullable ForkGroup runningOn(ExecutionContext context) {
    return (ForkGroup) context.cursor.scope;
  }

  /** Opens a group that has no fast path. */
  static ForkGroup openAway(@Nullable ForkGroup parent, Host host) {
    return openAway(parent, host, depthBelow(parent));
  }

  /**
   * Opens a group that is cancelled with its parent, but is not {@linkplain #isWithin within} it,
   * so that no wait for an outer group runs any of its descendants.
   */
  static ForkGroup openApart(@Nullable ForkGroup parent, Host host) {
    return openAway(parent, host, /* depth= */ 0);
  }

  private static ForkGroup openAway(@Nullable ForkGroup parent, Host host, int depth) {
    if (host != ExecutionContext.current().home) {
      CancellationTree.noteCrossing(parent);
    }
    ForkGroup group = new ForkGroup(null, parent, depth);
    group.ledger = new GroupLedger(group, host);
    return group;
  }

  /** Makes a group that never gets a task, and only gives a stretch of code its cancellation. */
  static ForkGroup scope(@Nullable ForkContext opener, @Nullable ForkGroup parent) {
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
    ForkContext context = opener;
    if (context == null || context.thread != Thread.currentThread() || state == CLOSED) {
      return forkSlowly(body);
    }
    // Read before any ordered access, after which the JIT forgets that the group is new.
    boolean first = work == null;
    return context.isCalm() ? forkAsOpener(context, body, first) : forkSlowly(body);
  }

  @SuppressWarnings("unchecked") // The chore's value is what the body returns.
  private <T extends @Nullable Object> Task<T> forkAsOpener(
      ForkContext context, Callable<T> body, boolean first) {
    int before = first ? 0 : ownTally();
    if (before == Byte.MAX_VALUE) {
      return forkBeyondTally(context, body);
    }
    Callable<T> wrapped = context.propagating(body);
    WorkStealingQueue queue = context.queue;
    if (queue.isSpent()) {
      context.renewQueue();
    }
    StealableChore<?> chore = first ? this : new StealableChore<>(this, null);
    chore.work = wrapped;
    PLAIN_TALLY.set(this, (byte) (before + 1));
    try {
      queue.push(chore);
    } catch (StackOverflowError overflow) {
      tally = (byte) before;
      throw overflow;
    }
    context.signalAfterPush();
    return (Task<T>) chore;
  }

  private <T extends @Nullable Object> Task<T> forkSlowly(Callable<T> body) {
    if (isClosed()) {
      throw Failures.closed();
    }
    ExecutionContext context = ExecutionContext.current();
    if (context.checkpoint() && isCancelled()) {
      return ledger().dropAtOnce(); // A cancelled task may have many more forks to come.
    }
    if (context != opener || context.away) {
      return ledger().fork(context, body);
    }
    Task<T> task = forkAsOpener(opener, body, work == null);
    opener.signalWork(); // It may have no seat, and then the watcher does not cover its pushes.
    return task;
  }

  /** Moves a full tally to the ledger, unless a wait further up the stack has yet to reduce it. */
  private <T extends @Nullable Object> Task<T> forkBeyondTally(
      ForkContext context, Callable<T> body) {
    if (context.cursor.scope != parent) {
      return ledger().fork(context, body);
    }
    ledger().countForked(Byte.MAX_VALUE); // First, so that the sum is never too low.
    tally = 0;
    return forkAsOpener(context, body, /* first= */ false);
  }

  @Override
  public void run(Action body) {
    fork(StealableChore.callable(requireNonNull(body, "body")));
  }

  @Override
  public void await() {
    boolean alone = isOpenerAlone();
    if (!(alone && (ownTally() == 1 ? finishOnlyTask() : finishInline()))) {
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
    ForkContext context = opener;
    return context != null
        && context.thread == Thread.currentThread()
        && context.cursor.scope == parent
        && unreported == null;
  }

  /** Like {@link #finishInline}, for a group of one task. Without a loop it is a fifth faster. */
  @SuppressWarnings({"NullAway", "NonAtomicVolatileUpdate"}) // The caller is the opener.
  private boolean finishOnlyTask() {
    ForkContext context = opener;
    if (!context.isCalm() || !context.queue.popIfNewest(this)) {
      return finishInline();
    }
    context.cursor.scope = this;
    int left;
    try {
      callUnlessInterrupted(Thread.currentThread());
      left = ownTally() - 1;
    } catch (Throwable failure) {
      work = failure;
      unreported = failure;
      context.cursor.scope = parent;
      tally--;
      return finishInline(/* failed= */ true);
    }
    context.cursor.scope = parent;
    // No fence follows, which would cost a fifth of the time. A waiter on another thread pays
    // instead: see GroupWait.nextTimeout().
    tally = (byte) left;
    return (left == 0 && seemsUnshared() && context.unclosed == null) || finishInline();
  }

  boolean finishInline() {
    return finishInline(/* failed= */ false);
  }

  /**
   * Runs the group's tasks off the top of the opener's queue; true if that was all it took.
   *
   * @param failed whether one has failed. A waiter on another thread may clear {@link #unreported}.
   */
  @SuppressWarnings({"NullAway", "NonAtomicVolatileUpdate"}) // The caller is the opener.
  private boolean finishInline(boolean failed) {
    ForkContext context = opener;
    int count = ownTally();
    int done = 0;
    try {
      try {
        // It stops if a task adds another, as newest first could then starve the older ones.
        while (done < count
            && !failed
            && ownTally() == count
            && !seemsCancelled()
            && context.isCalm()) {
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
      } finally {
        // Only now, as nobody's wait can end while a task of the group runs here.
        tally -= (byte) done;
      }
      // Pairs with a waiter on another thread, which installs the ledger and then reads the tally:
      // either it sees the last count, or this sees its ledger and wakes it.
      GroupLedger shared = ledger;
      if (shared == null) {
        return ownTally() == 0 && !failed && context.unclosed == null;
      }
      StackHeadroom.require();
      shared.afterInlineTask();
      return false;
    } catch (StackOverflowError overflow) {
      GroupLedger shared = ledger;
      if (shared != null) {
        shared.nextOwed = context.owed;
        context.owed = shared;
        context.attention = ExecutionContext.ALERT;
      }
      throw overflow;
    }
  }

  private int ownTally() {
    return (byte) PLAIN_TALLY.get(this);
  }

  /** Any thread: how many tasks the opener's fast path has forked and not run. */
  int talliedTasks() {
    return tally;
  }

  /** Whether the opener may end a wait unaware of a caller who has only just made the ledger. */
  boolean mayOverlookCaller() {
    return tally == 1 && !isOpener();
  }

  /** Reads the ledger without a fence, so it sees one only if that happened before. */
  private boolean seemsUnshared() {
    return (GroupLedger) PLAIN_LEDGER.get(this) == null;
  }

  private boolean seemsCancelled() {
    GroupLedger shared = (GroupLedger) PLAIN_LEDGER.get(this);
    return shared != null && (shared.cancellation.isCancelled() || isClosed());
  }

  boolean isClosed() {
    return (byte) STATE.getVolatile(this) == CLOSED;
  }

  void markClosed() {
    STATE.setVolatile(this, CLOSED);
  }

  /** Makes the opener's close take the slow path, unless that has already happened. */
  void markShared() {
    if ((byte) STATE.getVolatile(this) == OPEN) {
      STATE.compareAndSet(this, OPEN, SHARED);
    }
  }

  /** Counts tasks that ended outside the fast path. */
  void countFinished(int tasks) {
    GroupLedger shared = ledger();
    shared.markUnawaited();
    shared.countFinished(tasks);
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
    return isCancelledOn(host());
  }

  @Override
  public void close() {
    try {
      // The CAS races with markShared() on one word, so it needs no fence, which would cost a
      // quarter of the time. With a plain store, another thread's task could outlive the close.
      if (!isOpener()
          || ownTally() != 0
          || !seemsUnshared()
          || unreported != null
          || !STATE.weakCompareAndSetPlain(this, OPEN, CLOSED)) {
        GroupWait.close(this);
      }
    } catch (StackOverflowError overflow) {
      ExecutionContext context =
          opener != null && opener.thread == Thread.currentThread()
              ? opener
              : ExecutionContext.current();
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

  /** Whether a context is running a task of this group, or of one nested in it, even apart. */
  boolean surrounds(ExecutionContext context) {
    ForkGroup group = runningOn(context);
    while (group != null && group != this) {
      group = group.parent;
    }
    return group != null;
  }

  public Thread openedOn() {
    return opener != null ? opener.thread : ledger().maker;
  }

  @Nullable Host host() {
    return opener != null ? opener.home : ledger().host;
  }

  @Override
  public @Nullable ForkGroup parent() {
    return parent;
  }

  @Override
  public @Nullable CancellationNode nodeIfAny() {
    GroupLedger shared = ledger;
    return shared == null ? null : shared.cancellation;
  }

  @Override
  public CancellationNode node() {
    return ledger().cancellation;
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
