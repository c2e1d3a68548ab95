package dev.baton.groups;

import dev.baton.internal.Padded;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.policy.SearchAlgorithm;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One virtual processor's search for work. Subclasses choose the group; within it the order is
 * always a runnable context, then a lightweight task, then a stealable task.
 *
 * <p>It is used by whoever holds the virtual processor. A thread that has just lost it may still be
 * in here, so the state is only ever a hint: a race may change the order, never lose work.
 */
public abstract class Search extends Padded {
  /** The time between turns of the rotation. A count of dispatches stands in for the clock. */
  private static final long TURN_NANOS = 200_000;

  // The range of that count. The ends are primes, as in Go, so that no pattern locks on.
  private static final int FEWEST_DISPATCHES = 2;
  private static final int MOST_DISPATCHES = 2_003;

  /** How long a task that is asked to share its virtual processor has it, and then does without. */
  private static final long SLICE_NANOS = 1_000_000;

  protected final SchedulingRing home;
  private final Rotation rotation;

  private int dispatchesPerTurn = 61;
  private int untilTurn = dispatchesPerTurn;
  private long lastTurnAt = System.nanoTime();

  /** When the watcher asked for a turn that has not come yet; otherwise zero. */
  private long turnWantedAt;

  /** Until when chores go before runnable contexts, as one has shared this; otherwise zero. */
  private long sliceEnd;

  /** The groups whose chores may start in the slice; null if none. */
  private @Nullable Wanted inSlice;

  /**
   * Whether no chore has started in it. On a slow machine it can be over before the first search.
   */
  private boolean sliceUnused;

  private final GroupCursor sliceChores;
  private final GroupCursor sliceContexts;

  /** The group of a context that has just yielded this virtual processor. */
  private @Nullable GroupQueues yieldedIn;

  Search(SchedulingRing home) {
    this.home = home;
    this.rotation = new Rotation(home);

    sliceChores = new GroupCursor(home);
    sliceContexts = new GroupCursor(home);
  }

  /**
   * Returns the search that a policy selects.
   *
   * @param onFailure told of what the policy's own algorithm throws
   */
  public static Search create(
      SchedulerPolicy policy, SchedulingRing home, Consumer<Throwable> onFailure) {
    SearchAlgorithm algorithm = policy.searchAlgorithm().orElse(null);
    if (algorithm != null) {
      return new CustomSearch(home, algorithm, onFailure);
    }
    return policy.protocol() == SchedulingProtocol.FAIR
        ? new FairSearch(home)
        : new CacheLocalSearch(home, policy);
  }

  public final SchedulingRing home() {
    return home;
  }

  /** Returns a chore or a claimed {@link RunnableContext}, or null if there is no work. */
  public final @Nullable Runnable next(ContextQueues own) {
    Runnable chore = --untilTurn > 0 && yieldedIn == null ? nearAtHand(own) : outOfOrder(own);
    return chore != null ? chore : fromGroups(own);
  }

  /**
   * Claims a runnable context if that is what the search would find. A context that is about to
   * sleep uses this to hand over directly, without waking a spare one to search.
   */
  public final @Nullable RunnableContext nextRunnable() {
    if (untilTurn <= 1) {
      return null;
    }
    RunnableContext context = runnableAtHand();
    if (context == null) {
      GroupQueues group = select();
      context = group == null ? null : group.pollRunnable();
      if (group == null || context == null) {
        return null;
      }
      served(group);
    }
    untilTurn--;
    return context;
  }

  /** Makes the next search pass over runnable contexts, for the sake of one that yields. */
  public final void preferChore(GroupQueues yielder) {
    yieldedIn = yielder;
  }

  /**
   * Watcher only: makes the next search a turn of the rotation.
   *
   * @return whether it asked for that a slice ago, and no search has come since
   */
  public final boolean hasMissedTurn(long now) {
    untilTurn = 0;
    if (turnWantedAt == 0) {
      turnWantedAt = now;
    }
    return now - turnWantedAt >= SLICE_NANOS;
  }

  /**
   * Begins the slice of the work that a running task is about to share this virtual processor with.
   *
   * @param chores the groups whose chores may start in it; null if contexts may only resume
   */
  public final void beginSlice(@Nullable Wanted chores) {
    sliceEnd = System.nanoTime() + SLICE_NANOS;
    inSlice = chores;
    sliceUnused = true;
    turnWantedAt = 0;
    untilTurn = 0;
  }

  /**
   * Queues a context that this virtual processor's holder has made runnable, where it is likely to
   * go on here and any other can still take it. The caller then signals.
   */
  public void offerRunnable(RunnableContext context) {
    context.group().offerRunnable(context);
  }

  /** Whether any group has work. */
  public boolean seesWork() {
    return home.findWork() != null;
  }

  /** Offers a context that this virtual processor's holder has just unblocked. */
  public void cache(RunnableContext context) {}

  /** Returns the group to serve next, which has work. */
  abstract @Nullable GroupQueues select();

  abstract void served(GroupQueues group);

  /** Takes work that goes before any group's. */
  @Nullable Runnable nearAtHand(ContextQueues own) {
    return own.takeLocalIfAlone();
  }

  /** Claims a runnable context that goes before any group's work. */
  public @Nullable RunnableContext runnableAtHand() {
    return null;
  }

  @Nullable Runnable takeTurn(ContextQueues own) {
    return rotation.next(own);
  }

  private @Nullable Runnable outOfOrder(ContextQueues own) {
    Runnable chore;
    GroupQueues yielder = yieldedIn;
    yieldedIn = null;
    if (home.shares.isOn()) {
      own.keepToShares();
    }
    if (home.keepsOrder && seesWork()) {
      own.shareRunNext();
    }
    if (sliceEnd != 0) {
      chore = inSlice(own);
    } else if (yielder != null && untilTurn > 0) {
      chore = anyChore(own, yielder);
    } else {
      beginTurn(System.nanoTime());
      chore = takeTurn(own);
    }
    return chore != null ? chore : nearAtHand(own);
  }

  /** Fits the count of dispatches to how long the last ones took, as Tokio does. */
  private void beginTurn(long now) {
    long fitting = dispatchesPerTurn * TURN_NANOS / Math.max(1, now - lastTurnAt);
    dispatchesPerTurn = (int) Math.max(FEWEST_DISPATCHES, Math.min(fitting, MOST_DISPATCHES));
    untilTurn = dispatchesPerTurn;
    lastTurnAt = now;
    turnWantedAt = 0;
  }

  /** Serves each group's waiting chores in turn, and at the end of the slice a runnable context. */
  private @Nullable Runnable inSlice(ContextQueues own) {
    long now = System.nanoTime();
    Wanted chores = sliceUnused || now - sliceEnd < 0 ? inSlice : null;
    sliceUnused = false;
    Runnable chore = chores == null ? null : unattendedChore(own, chores);
    if (chore != null) {
      untilTurn = 0; // So that the next search comes here too.
      turnWantedAt = 0;
      return chore;
    }
    sliceEnd = 0;
    beginTurn(now);
    GroupQueues group = sliceContexts.next(Wanted.RUNNABLE_CONTEXTS);
    return group == null ? null : group.pollRunnable();
  }

  /** Leaves alone the tasks of running forkers. Each would be one more long task in flight. */
  @Nullable Runnable unattendedChore(ContextQueues own, Wanted wanted) {
    GroupQueues group = sliceChores.next(wanted);
    return group == null ? null : Rotation.nextWithin(group, own, /* unattendedOnly= */ true);
  }

  private @Nullable Runnable fromGroups(ContextQueues own) {
    for (GroupQueues group = select(); group != null; group = select()) {
      Runnable chore = group.pollRunnable();
      if (chore == null) {
        chore = takeChore(group, own);
      }
      if (chore != null) {
        served(group);
        return chore;
      }
    }
    return null;
  }

  /** Takes a chore from the groups after the yielding context's, and from that one last. */
  private @Nullable Runnable anyChore(ContextQueues own, GroupQueues last) {
    for (SchedulingRing ring : home.nearestFirst) {
      ReadySet<GroupQueues>.Lap lap = ring.groups.lapAfter(last);
      for (GroupQueues group = lap.next(); group != null; group = lap.next()) {
        Runnable chore = takeChore(group, own);
        if (chore != null) {
          return chore;
        }
      }
    }
    return null;
  }

  private @Nullable Runnable takeChore(GroupQueues group, ContextQueues own) {
    Runnable chore = own.taker.takeLightweight(group);
    if (chore == null) {
      chore = own.taker.takeStealable(group);
    }
    if (chore != null) {
      own.moveTo(group);
    }
    return chore;
  }
}
