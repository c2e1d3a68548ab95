package dev.baton.waiting;

import dev.baton.Context;
import dev.baton.internal.Handles;
import dev.baton.internal.Host;
import dev.baton.internal.Padded;
import dev.baton.internal.Schedulers;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A stack that can wait: a scheduler's worker, or an outside thread.
 *
 * <p>Only the context's own thread uses it, except where a member says otherwise.
 */
public abstract class ExecutionContext extends Padded {
  // The values of the attention word.
  static final int CALM = 0;
  public static final int ALERT = 1;

  /** Calm, and thieves have enough to steal, so that joins need not fork. */
  private static final int STOCKED = 2;

  private static final VarHandle ATTENTION =
      Handles.field(MethodHandles.lookup(), "attention", int.class);

  /** Holds the {@link #handle} of the context of a thread that is no {@link ContextThread}. */
  private static final ThreadLocal<@Nullable Object> OUTSIDE = new ThreadLocal<>();

  private static volatile @Nullable Supplier<@Nullable ExecutionContext> carriedContexts;

  /**
   * Racy: only a deterministic scheduler's contexts need to see it, and they come after the write.
   */
  private static boolean anyDeterministic;

  public final Thread thread;

  /** The scheduler that this context works for; null on an outside thread. */
  public final @Nullable Host home;

  /**
   * The one word that forks, joins and loop chunks read. Unless it is {@link #ALERT}, the context
   * holds a virtual processor that is not recalled, its task is not cancelled, and new groups run
   * here. Any thread may {@link #alert} it.
   */
  public volatile int attention = ALERT;

  public Cursor cursor = new Cursor(null);

  /** Whether tasks forked now must go through a scheduler's FIFO, and none may run here. */
  public boolean away;

  /**
   * Groups that this context could not close for lack of stack: one, and then the rest. An array,
   * because making one takes no call.
   */
  public @Nullable Object @Nullable [] unclosed;

  /** Whether the program has said that the running task may block. The watcher reads it racily. */
  public boolean expectsBlocking;

  /** The sleep that stopping the scheduler must end. Any thread may read it. */
  volatile @Nullable Waiter sleeper;

  /** Any sleep, for dumps, whose racy read may only be late. */
  public @Nullable Waiter waiting;

  private @Nullable AttachmentFrame attachment;
  private boolean blocking;
  private int sectionCount;
  private @Nullable BlockToken token;

  /**
   * Holds the group whose task is running. It is replaced along with the queue's array, so that it
   * stays young and the stores around every task skip the collector's barrier.
   */
  public static final class Cursor {
    public @Nullable Scope scope;

    public Cursor(@Nullable Scope scope) {
      this.scope = scope;
    }
  }

  protected ExecutionContext(Thread thread, @Nullable Host home) {
    this.thread = thread;
    this.home = home;

    this.away = home == null;
  }

  public static ExecutionContext current() {
    return Thread.currentThread() instanceof ContextThread worker
        ? worker.context
        : ofOtherThread();
  }

  /** Like {@link #current}, but makes none, so that a full heap cannot stop a wake-up here. */
  public static @Nullable ExecutionContext currentIfAny() {
    if (Thread.currentThread() instanceof ContextThread worker) {
      return worker.context;
    }
    Object handle = OUTSIDE.get();
    return (ExecutionContext) (handle instanceof WeakReference<?> weak ? weak.get() : handle);
  }

  private static ExecutionContext ofOtherThread() {
    ExecutionContext known = currentIfAny();
    return known != null ? known : createCurrent();
  }

  private static ExecutionContext createCurrent() {
    Supplier<@Nullable ExecutionContext> source = carriedContexts;
    ExecutionContext context = source == null ? null : source.get();
    if (context == null) {
      context = new OutsideContext(new Parker(Thread.currentThread()));
    }
    setCurrent(context);
    return context;
  }

  /** How its thread refers to it: this context itself, or a weak reference to it. */
  Object handle() {
    return this;
  }

  /** Names who makes the context of a calling thread that a scheduler carries, on first need. */
  public static void findCarriedWith(Supplier<@Nullable ExecutionContext> source) {
    carriedContexts = source;
  }

  /** Makes a guest, or its outside context again, the calling thread's context. */
  public static void setCurrent(ExecutionContext context) {
    OUTSIDE.set(context.handle());
  }

  public final Thread thread() {
    return thread;
  }

  // Attention.

  public final boolean isCalm() {
    return (int) ATTENTION.getOpaque(this) != ALERT;
  }

  public final boolean mayJoinWithoutForking() {
    return (int) ATTENTION.getOpaque(this) == STOCKED;
  }

  /** Sets or clears {@link #STOCKED}, and loses no alert by it. */
  public final void setStocked(boolean stocked) {
    int seen = attention;
    int wanted = stocked ? STOCKED : CALM;
    if (seen != ALERT && seen != wanted) {
      ATTENTION.compareAndSet(this, seen, wanted);
    }
  }

  /** Any thread: follows a steal from this context. */
  public final void noteSteal() {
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
    Scope scope = cursor.scope;
    return scope != null ? scope.isCancelledOn(home) : home != null && home.isStopping();
  }

  // Deterministic schedulers.

  /** Call before making one's first context. */
  public static void noteDeterministicScheduler() {
    anyDeterministic = true;
  }

  /** Lets a deterministic scheduler run another context first. Without one, it costs one load. */
  public static void offerSwitch() {
    if (anyDeterministic) {
      current().switchIfDeterministic();
    }
  }

  protected void switchIfDeterministic() {}

  /** Whether no choice may depend on real time, or on what earlier runs have measured. */
  public boolean isDeterministic() {
    return false;
  }

  /** The clock by which work is sized. It stands still on a deterministic scheduler. */
  public final long measuredNanos() {
    return isDeterministic() ? 0 : System.nanoTime();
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
    if (home == null) {
      setCurrent(this); // Its handle depends on the attachment.
    }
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
      token = newToken();
    }
    return token;
  }

  BlockToken newToken() {
    return new BlockToken(thread, new AtomicInteger(), null);
  }

  /** Whether a chore has left a token or an attachment behind. */
  protected final boolean hasLeftovers() {
    return token != null || attachment != null;
  }

  /** Clears whatever a finished chore left behind, so that the next one starts clean. */
  public void tidyAfterChore() {
    token = null;
    if (attachment != null && home != null) {
      String name = attachment.host.policy().name();
      setAttachment(null);
      home.report(
          new IllegalStateException("A task ended with scheduler " + name + " still attached"));
    }
  }

  // What each kind of context provides.

  /** Makes the wake-ups for which there was no stack at the time. */
  protected void wakeOwedWaiters() {}

  /**
   * Gives back a recalled virtual processor or replaces a revoked one, waiting if need be.
   *
   * @return whether the context now holds one free of any claim
   */
  protected abstract boolean repay();

  /** Gets ready for a wait, and returns how long that should spin before it sleeps. */
  public abstract long spinNanos();

  /** Passes the virtual processor on and sleeps, if the waiter commits, until it is resumed. */
  protected abstract void suspend(Waiter waiter, long timeoutNanos);

  /** Makes the suspended context runnable. Called by any thread, once for each suspension. */
  protected abstract void resume();

  /** Passes the virtual processor on, for a blocking section. */
  protected abstract void stepAside();

  /** Lets other ready work run first. */
  public abstract void yieldNow();

  /** The CPU of the virtual processor that the context holds; -1 without one. */
  public int cpu() {
    return -1;
  }

  /** The NUMA node that the context runs on; -1 if unknown. */
  public int node() {
    return -1;
  }
}
