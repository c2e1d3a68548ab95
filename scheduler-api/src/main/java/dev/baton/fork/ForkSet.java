package dev.baton.fork;

import static java.util.Objects.requireNonNull;

import dev.baton.TaskSet;
import dev.baton.cancel.CancellationTree;
import dev.baton.internal.Abandonable;
import dev.baton.internal.Propagation;
import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A task set. Its group only carries its cancellation and its deadline. The tasks go through a FIFO
 * and not a work-stealing queue, since one that got stuck on a waiter's stack could not be left
 * behind.
 */
public final class ForkSet<T extends @Nullable Object> implements TaskSet<T> {
  private static final Object ENDED = new Object();

  private final ForkHost host;
  private final ForkGroup scope;
  private final WaitList waiters;

  // Guarded by this.
  private final Chain<Entry> unfinished = new Chain<>();

  /** Finished tasks whose outcome nobody has had, oldest first. */
  private final Chain<Entry> unclaimed = new Chain<>();

  private @Nullable Entry winner;

  /** What a task's {@code result()} threw last. Other tasks may have failed with the same one. */
  private @Nullable Throwable lastThrown;

  /** Whether a task has had no outcome of its own, because the set was cancelled. */
  private boolean incomplete;

  private boolean closed;
  private long graceNanos = Waits.FOREVER;
  private int leftBehind;

  public ForkSet(ExecutionContext context) {
    host = (ForkHost) context.currentHost();
    scope = ForkGroup.openApart(ForkGroup.runningOn(context), host);
    waiters = new WaitList(scope);
  }

  @Override
  public Member<T> fork(Callable<? extends T> body) {
    Entry task = new Entry(Propagation.around(host.policy(), requireNonNull(body, "body")));
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      synchronized (this) {
        if (closed) {
          throw new IllegalStateException("The task set is closed");
        }
        unfinished.add(task);
      }
      post(task);
    }
    return task;
  }

  private void post(Entry task) {
    try {
      host.post(task);
    } catch (RuntimeException | Error refusal) {
      if (task.withdraw(/* cancelled= */ false)) {
        throw refusal;
      }
    }
  }

  // Waiting.

  @Override
  public synchronized boolean hasNext() {
    // A loop over the outcomes must end in an exception, and not seem to have had them all.
    return !unclaimed.isEmpty() || !unfinished.isEmpty() || incomplete;
  }

  @Override
  public Member<T> awaitNext() throws InterruptedException {
    ExecutionContext.offerSwitch();
    while (true) {
      synchronized (this) {
        Entry oldest = unclaimed.poll();
        if (oldest != null) {
          oldest.hadValue = oldest.failure == null;
          return oldest;
        }
        if (!hasNext()) {
          throw new NoSuchElementException("Every task's outcome has been had");
        }
      }
      await(() -> !unclaimed.isEmpty() || !hasNext(), Waits.FOREVER);
    }
  }

  @Override
  public T awaitFirstSuccess() throws InterruptedException {
    awaitSuccessWithin(Waits.FOREVER);
    Entry first = winner();
    if (first == null) {
      throwUnclaimedFailures();
      throw new NoSuchElementException("No task is left that could succeed");
    }
    scope.cancel();
    for (Throwable passedOver : claimFailures()) {
      if (passedOver instanceof Error) {
        host.report(passedOver);
      }
    }
    return first.result();
  }

  @Override
  public boolean awaitSuccess(Duration timeout) throws InterruptedException {
    awaitSuccessWithin(Waits.nanos(timeout));
    return winner() != null;
  }

  private void awaitSuccessWithin(long timeoutNanos) throws InterruptedException {
    await(() -> winner != null || (unfinished.isEmpty() && !incomplete), timeoutNanos);
  }

  private synchronized @Nullable Entry winner() {
    return winner;
  }

  /** Waits for a condition on the guarded fields, and throws if the set is cancelled first. */
  private void await(BooleanSupplier condition, long timeoutNanos) throws InterruptedException {
    Waits.until(
        () -> holds(condition) || scope.isCancelled(),
        List.of(waiters, CancellationTree.waitersOf(scope)),
        timeoutNanos);
    if (scope.isCancelled() && !holds(condition)) {
      throw Failures.cancelledIn(scope);
    }
  }

  private synchronized boolean holds(BooleanSupplier condition) {
    return condition.getAsBoolean();
  }

  private synchronized List<Throwable> claimFailures() {
    List<Throwable> failures = new ArrayList<>();
    for (Entry task : unclaimed.toList()) {
      if (task.failure != null) {
        failures.add(task.failure);
      }
    }
    // Last, so that a full heap above loses no failure.
    while (!unclaimed.isEmpty()) {
      unclaimed.poll();
    }
    return failures;
  }

  private void throwUnclaimedFailures() {
    List<Throwable> failures = claimFailures();
    if (!failures.isEmpty()) {
      failures.forEach(failure -> Failures.suppress(failures.get(0), failure, host));
      throw Failures.unchecked(failures.get(0));
    }
  }

  // Ending.

  @Override
  public void cancel() {
    scope.cancel();
  }

  @Override
  public void cancelAfter(Duration delay) {
    scope.cancelAfter(delay);
  }

  @Override
  public synchronized void leaveBehindAfter(Duration grace) {
    graceNanos = Waits.nanos(grace);
  }

  @Override
  public synchronized int leftBehind() {
    return leftBehind;
  }

  @Override
  public void close() {
    if (scope.surrounds(ExecutionContext.current())) {
      throw new IllegalStateException("A task cannot close its own task set");
    }
    StackHeadroom.require();
    List<Entry> remaining;
    long grace;
    synchronized (this) {
      closed = true;
      remaining = unfinished.toList();
      grace = graceNanos;
    }
    if (!remaining.isEmpty()) {
      scope.cancel();
      remaining.forEach(Entry::drop);
      Scopes.shielded(
          () ->
              Waits.untilUninterruptibly(
                  () -> holds(unfinished::isEmpty), List.of(waiters), grace));
      remaining.forEach(Entry::leaveBehind);
    }
    scope.ledger().stopTimer();
    CancellationTree.unlink(scope);
    synchronized (this) {
      // It may be what ends the try block, and an exception cannot suppress itself.
      for (Entry task : unclaimed.toList()) {
        if (task.failure == lastThrown) {
          unclaimed.remove(task);
        }
      }
    }
    throwUnclaimedFailures();
  }

  /** One task. The set's lock guards its plain fields, but a task starts without taking that. */
  private final class Entry extends Chain.Link<Entry> implements Member<T>, Abandonable {
    /** Null while it is queued, then the thread that runs it, and {@link #ENDED} in the end. */
    private final AtomicReference<@Nullable Object> runner = new AtomicReference<>();

    /** Belongs to whoever first sets the runner. */
    private @Nullable Callable<? extends T> body;

    /** Set once it has left the unclaimed with a value, so that reading that needs no lock. */
    private volatile boolean hadValue;

    private @Nullable LeftBehind registration;

    /** Whether it has an outcome: the failure if there is one, and else the value. */
    private boolean finished;

    private @Nullable T value;
    private @Nullable Throwable failure;

    Entry(Callable<? extends T> body) {
      this.body = body;
    }

    @Override
    public void run() {
      if (scope.isCancelled()) {
        drop();
        return;
      }
      if (!runner.compareAndSet(null, Thread.currentThread())) {
        return;
      }
      Callable<? extends T> claimed = requireNonNull(body);
      body = null;
      T result = null;
      Throwable thrown = null;
      try {
        ExecutionContext context = ExecutionContext.current();
        result = Scopes.callIn(context, Scopes.newTaskScope(context, scope), claimed);
      } catch (Throwable any) {
        thrown = any;
      }
      if (thrown != null && scope.nanosLeft() == 0) {
        // A timeout that was taken from the time left can fire before the deadline's timer.
        scope.cancel();
      }
      finish(result, thrown);
    }

    private void finish(@Nullable T result, @Nullable Throwable thrown) {
      boolean tooLate;
      synchronized (ForkSet.this) {
        // Asked under the lock, so that no failure is kept after a close has looked for them.
        // A value is too late as well, since its task may have cut its work short.
        tooLate = scope.isCancelled();
        if (!tooLate) {
          value = result;
          failure = thrown;
          finished = true;
          leave();
          unclaimed.add(this);
          winner = winner == null && thrown == null ? this : winner;
        }
      }
      if (tooLate) {
        // Before it counts as ended, so that a close which waits for it comes after the report.
        if (thrown != null) {
          boolean obeyed =
              thrown instanceof CancellationException || thrown instanceof InterruptedException;
          (obeyed ? Failures.carriedBy(thrown) : List.of(thrown)).forEach(host::report);
        }
        synchronized (ForkSet.this) {
          incomplete = true;
          leave();
        }
      }
      waiters.wakeAll();
    }

    private void leave() {
      unfinished.remove(this);
      runner.set(ENDED);
      if (registration != null) {
        registration.ended();
      }
    }

    /** Keeps it from starting, and returns whether that was still possible. */
    boolean withdraw(boolean cancelled) {
      synchronized (ForkSet.this) {
        if (!runner.compareAndSet(null, ENDED)) {
          return false;
        }
        body = null;
        incomplete |= cancelled;
        leave();
      }
      waiters.wakeAll();
      return true;
    }

    void drop() {
      withdraw(/* cancelled= */ true);
    }

    @Override
    public void abandon() {
      scope.cancel();
      drop();
    }

    void leaveBehind() {
      synchronized (ForkSet.this) {
        if (runner.get() instanceof Thread thread && registration == null) {
          registration = LeftBehind.register(host, thread);
          leftBehind++;
        }
      }
    }

    @Override
    public T await() throws InterruptedException {
      ForkSet.this.await(() -> finished, Waits.FOREVER);
      return result();
    }

    @Override
    @SuppressWarnings("NullAway") // The value is what a Callable<T> returned.
    public T result() {
      if (hadValue) {
        return value;
      }
      synchronized (ForkSet.this) {
        if (!finished) {
          throw scope.isCancelled()
              ? Failures.cancelledIn(scope)
              : new IllegalStateException("The task has not finished: await it first");
        }
        unclaimed.remove(this);
        lastThrown = failure != null ? failure : lastThrown;
      }
      if (failure != null) {
        throw Failures.unchecked(failure);
      }
      return value;
    }
  }
}
