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
  /** Dispatches between turns of the rotation. A prime, as in Go, so that no pattern locks on. */
  private static final int DISPATCHES_PER_TURN = 61;

  /** What a long chore counts as, so that three of them bring on a turn. */
  private static final int LONG_CHORE_DISPATCHES = 20;

  protected final SchedulingRing home;
  private final Rotation rotation;
  private final boolean inBatches;
  private int untilTurn = DISPATCHES_PER_TURN;

  /** The group of a context that has just yielded this virtual processor. */
  private @Nullable GroupQueues yieldedIn;

  Search(SchedulingRing home, boolean inBatches) {
    this.home = home;
    this.rotation = new Rotation(home);
    this.inBatches = inBatches;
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

  /** Whether workers keep their own lightweight tasks under a policy. */
  public static boolean usesLocalQueues(SchedulerPolicy policy) {
    return policy.protocol() == SchedulingProtocol.CACHE_LOCAL
        && policy.searchAlgorithm().isEmpty();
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

  /** Any thread: notes that work has been waiting for a while, to bring the next turn closer. */
  public final void noteLongChore() {
    untilTurn -= LONG_CHORE_DISPATCHES;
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
    return null;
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
    if (yielder != null && untilTurn > 0) {
      chore = anyChore(own, yielder);
    } else {
      untilTurn = DISPATCHES_PER_TURN;
      chore = takeTurn(own);
    }
    return chore != null ? chore : nearAtHand(own);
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
      for (GroupQueues group : ring.groups.withWork(last.id)) {
        Runnable chore = takeChore(group, own);
        if (chore != null) {
          return chore;
        }
      }
    }
    return null;
  }

  private @Nullable Runnable takeChore(GroupQueues group, ContextQueues own) {
    Runnable chore = own.takeLightweight(group, inBatches);
    if (chore == null) {
      chore = own.takeStealable(group);
    }
    if (chore != null) {
      own.moveTo(group);
    }
    return chore;
  }
}
