package dev.baton.internal;

import static java.util.Objects.requireNonNull;

import dev.baton.CancellationToken;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * How a cancellation reaches nested groups, at no cost to those that are never cancelled.
 *
 * <p>Groups point only to their parents. Running tasks find out for themselves: a cancellation
 * alerts the contexts that hold its scheduler's virtual processors, and each walks up from its own
 * group, as far as the first that is known to be clear since its tree's last cancellation. Sleeping
 * tasks cannot, so a task that sleeps first links its groups downwards, and is woken along those
 * links.
 */
public final class CancellationTree {
  /** A walk leaves what it has learnt in every so many groups, so that no later one is long. */
  private static final int MARKER_DISTANCE = 64;

  /** How many schedulers have been stopped, which cancels groups without visiting them. */
  private static final AtomicLong STOPS = new AtomicLong();

  private CancellationTree() {}

  /** Makes every context look again. Set the scheduler's flag first, or they may look too early. */
  public static void noteStop() {
    STOPS.incrementAndGet();
    Schedulers.alertAllContexts();
  }

  /**
   * Call before a task of a scope starts work on another scheduler. Pairs with {@link #cancel},
   * which counts and then reads the flag: it alerts that scheduler, or the work finds the count.
   */
  static void noteCrossing(@Nullable ForkGroup scope) {
    if (scope != null) {
      rootOf(scope).ledger().cancellation.crossesSchedulers = true;
    }
  }

  static void cancel(ForkGroup group) {
    StackHeadroom.require();
    CancellationNode root = rootOf(group).ledger().cancellation;
    markAndWake(group);
    root.countCancellation();
    Host host = group.ledger().runsOn;
    if (root.crossesSchedulers) {
      Schedulers.alertAllContexts();
    } else if (host != null) {
      host.alertContexts();
    }
  }

  private static ForkGroup rootOf(ForkGroup scope) {
    ForkGroup root = scope;
    int steps = 0;
    while (root.parent != null) {
      GroupLedger ledger = root.ledger;
      ForkGroup known = ledger == null ? null : ledger.cancellation.root;
      root = known != null ? known : root.parent;
      steps++;
    }
    ForkGroup group = scope;
    for (int step = 1; steps > MARKER_DISTANCE && step < steps; step++) {
      group = requireNonNull(group.parent);
      if (step % MARKER_DISTANCE == 0) {
        group.ledger().cancellation.root = root;
      }
    }
    return root;
  }

  /** Changes after every cancellation that could reach a group. */
  private static long versionOf(ForkGroup scope) {
    GroupLedger root = rootOf(scope).ledger;
    return STOPS.get() + (root == null ? 0 : root.cancellation.cancellations);
  }

  private static void markAndWake(ForkGroup root) {
    Deque<ForkGroup> pending = new ArrayDeque<>();
    for (ForkGroup group = root; group != null; group = pending.poll()) {
      CancellationNode node = group.ledger().cancellation;
      for (ForkGroup child : node.markCancelled()) {
        pending.add(child);
      }
      node.waiters.wakeAll(Waiter.Outcome.CANCELLED);
    }
  }

  static boolean isCancelled(ForkGroup group) {
    return isCancelled(group, group.host());
  }

  /** Whether a task of the given group, or of none, is cancelled on the given scheduler. */
  static boolean isCancelled(@Nullable ForkGroup scope, @Nullable Host host) {
    long version = scope == null ? 0 : versionOf(scope);
    ForkGroup group = scope;
    for (; group != null; group = group.parent) {
      GroupLedger ledger = group.ledger;
      if (ledger == null) {
        continue;
      }
      CancellationNode node = ledger.cancellation;
      if (node.isCancelled() || (ledger.host != null && ledger.host.isStopping())) {
        return markUpTo(scope, group);
      }
      if (node.shielded || node.clearAt == version) {
        break;
      }
    }
    if (host != null && host.isStopping() && !isShielded(scope)) {
      return markUpTo(scope, group);
    }
    for (ForkGroup clear = scope; clear != null && clear != group; clear = clear.parent) {
      GroupLedger ledger = clear.ledger;
      if (ledger != null) {
        ledger.cancellation.clearAt = version;
      }
    }
    return false;
  }

  /** A shield keeps a stop from the code within it, but not from groups that this opens. */
  private static boolean isShielded(@Nullable ForkGroup scope) {
    for (ForkGroup group = scope; group != null && isSection(group); group = group.parent) {
      if (group.ledger().cancellation.shielded) {
        return true;
      }
    }
    return false;
  }

  static boolean isSection(ForkGroup group) {
    GroupLedger ledger = group.ledger;
    return ledger != null && ledger.cancellation.section;
  }

  /** Marks the groups on the way, so that their awaits report it and later walks are short. */
  private static boolean markUpTo(@Nullable ForkGroup scope, @Nullable ForkGroup cancelled) {
    if (scope != cancelled) {
      StackHeadroom.require();
    }
    for (ForkGroup group = scope; group != null && group != cancelled; group = group.parent) {
      // A section reports nothing, and may be an outside thread's, which outlives a stop.
      if (!isSection(group)) {
        markAndWake(group);
      }
    }
    return true;
  }

  /** Arranges for a waiter to be woken when its group is cancelled, or wakes it now. */
  static void watch(ForkGroup scope, Waiter waiter) {
    scope.ledger().cancellation.waiters.add(waiter);
    for (ForkGroup group = scope; group.parent != null; group = group.parent) {
      CancellationNode node = group.ledger().cancellation;
      if (node.shielded) {
        break;
      }
      // A linked group proves nothing of its ancestors: whoever linked it may still be on the way.
      if (!node.linked) {
        group.parent.ledger().cancellation.addChild(group);
        node.linked = true;
      }
    }
    // Pairs with markAndWake(), which marks and then follows links: it finds this waiter, or this
    // finds its mark.
    if (isCancelledUncached(scope)) {
      waiter.wake(Waiter.Outcome.CANCELLED);
    }
  }

  /** Ignores clearAt, which is out of date between a mark and its count. */
  private static boolean isCancelledUncached(ForkGroup scope) {
    for (ForkGroup group = scope; group != null; group = group.parent) {
      CancellationNode node = group.ledger().cancellation;
      if (node.isCancelled()) {
        return markUpTo(scope, group);
      }
      if (node.shielded) {
        break;
      }
    }
    return false;
  }

  static void unwatch(ForkGroup scope, Waiter waiter) {
    scope.ledger().cancellation.waiters.remove(waiter);
  }

  /** Makes a token cancel a group that nothing has used yet. */
  public static ForkGroup follow(ForkGroup group, CancellationToken token) {
    CancellationNode node = group.ledger().cancellation;
    node.token = requireNonNull(token, "token");
    node.registration = token.onCancel(group::cancel);
    return group;
  }

  /** Lets go of a closed group. */
  static void unlink(ForkGroup group) {
    CancellationNode node = group.ledger().cancellation;
    if (node.linked && group.parent != null) {
      group.parent.ledger().cancellation.removeChild(group);
    }
    if (node.registration != null) {
      node.registration.close();
    }
  }
}
