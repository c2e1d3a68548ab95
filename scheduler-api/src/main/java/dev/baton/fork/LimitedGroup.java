package dev.baton.fork;

import static java.util.Objects.requireNonNull;

import dev.baton.Action;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.cancel.CancellationTree;
import dev.baton.internal.Propagation;
import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A task group with a limit on tasks in flight. It wraps an ordinary one, so that those pay
 * nothing.
 *
 * <p>A task has a <em>place</em> from its fork until it returns. One that fails or is dropped keeps
 * its place: the group is cancelled then, and its next round has new places.
 */
public final class LimitedGroup implements TaskGroup {
  private final ForkGroup group;
  private final GroupLedger ledger;
  private final int limit;
  private final WaitList forkers;

  /** Written under this lock. */
  private volatile Places places = new Places(0);

  public LimitedGroup(ExecutionContext context, int limit) {
    if (limit < 1) {
      throw new IllegalArgumentException("maxInFlight is " + limit + "; allowed: 1 or more");
    }
    this.group = ForkGroup.open(context);
    this.ledger = group.ledger();
    this.limit = limit;
    this.forkers = new WaitList(group);
  }

  @Override
  public <T extends @Nullable Object> Task<T> fork(Callable<T> body) {
    requireNonNull(body, "body");
    StackHeadroom.require();
    while (true) {
      Places current = currentPlaces();
      if (current.hasRoom() && current.tryTake()) {
        return forkIn(current, body);
      }
      if (group.isCancelled()) {
        return ledger.dropAtOnce();
      }
      if (group.surrounds(ExecutionContext.current())) {
        // If it waited, every place could be taken by a task that waits for one.
        HeldTask<T> task =
            new HeldTask<>(current, Propagation.around(ledger.host().policy(), body));
        if (current.takeOrHold(task)) {
          task.start();
        }
        return task;
      }
      awaitPlace();
    }
  }

  private Places currentPlaces() {
    Places current = places;
    return current.areSpent() ? renewPlaces() : current;
  }

  private synchronized Places renewPlaces() {
    if (places.areSpent()) {
      places = new Places(ledger.cancelledRounds);
    }
    return places;
  }

  private void awaitPlace() {
    try {
      Waits.until(
          () -> currentPlaces().hasRoom() || group.isCancelled(),
          List.of(forkers, ledger.waiters, CancellationTree.waitersOf(group)),
          Waits.FOREVER);
    } catch (InterruptedException interrupt) {
      group.cancel();
      Thread.currentThread().interrupt();
    }
  }

  private <T extends @Nullable Object> Task<T> forkIn(Places taken, Callable<T> body) {
    try {
      return group.fork(
          () -> {
            T result = body.call();
            taken.passOn();
            return result;
          });
    } catch (RuntimeException | Error refusal) {
      taken.free();
      throw refusal;
    }
  }

  /** The places of the rounds up to and including the next that is cancelled. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
  private final class Places {
    private final int cancelledRounds;

    /** Guarded by this. */
    private final Queue<HeldTask<?>> held = new ArrayDeque<>();

    /** Written under this lock. A spinning forker reads it without, so as not to delay tasks. */
    private volatile int taken;

    Places(int cancelledRounds) {
      this.cancelledRounds = cancelledRounds;
    }

    boolean areSpent() {
      return cancelledRounds != ledger.cancelledRounds;
    }

    boolean hasRoom() {
      return taken < limit;
    }

    synchronized boolean tryTake() {
      boolean free = hasRoom();
      taken += free ? 1 : 0;
      return free;
    }

    synchronized boolean takeOrHold(HeldTask<?> task) {
      boolean free = tryTake();
      if (!free) {
        held.add(task);
      }
      return free;
    }

    /** Called by a task before it ends, so the group cannot seem done while any is held. */
    void passOn() {
      HeldTask<?> next;
      synchronized (this) {
        next = held.poll();
        taken -= next == null ? 1 : 0;
      }
      if (next == null) {
        forkers.wakeAll();
      } else {
        next.start();
      }
    }

    void free() {
      synchronized (this) {
        taken--;
      }
      forkers.wakeAll();
    }
  }

  /** A task that one of the group's own has forked at the limit. */
  private final class HeldTask<T extends @Nullable Object> implements Task<T> {
    private final Places awaited;
    private @Nullable Callable<T> body;
    private volatile @Nullable Task<T> forked;

    HeldTask(Places awaited, Callable<T> body) {
      this.awaited = awaited;
      this.body = body;
    }

    void start() {
      forked = forkIn(awaited, requireNonNull(body));
      body = null;
    }

    @Override
    public T result() {
      Task<T> task = forked;
      if (task == null) {
        throw awaited.areSpent() ? Failures.cancelled() : StealableChore.unfinished();
      }
      return task.result();
    }
  }

  @Override
  public void run(Action body) {
    fork(StealableChore.callable(requireNonNull(body, "body")));
  }

  @Override
  public void await() {
    group.await();
  }

  @Override
  public Status awaitStatus() {
    return group.awaitStatus();
  }

  @Override
  public void cancel() {
    group.cancel();
  }

  @Override
  public void cancelAfter(Duration delay) {
    group.cancelAfter(delay);
  }

  @Override
  public boolean isCancelled() {
    return group.isCancelled();
  }

  @Override
  public void close() {
    group.close();
  }
}
