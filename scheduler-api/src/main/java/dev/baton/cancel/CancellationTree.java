package dev.baton.cancel;

import static java.util.Objects.requireNonNull;

import dev.baton.CancellationToken;
import dev.baton.internal.Host;
import dev.baton.internal.Schedulers;
import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waiter;
import dev.baton.waiting.Waits;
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
  public static void noteCrossing(@Nullable NestedScope scope) {
    if (scope != null) {
      rootOf(scope).node().crossesSchedulers = true;
    }
  }

  public static void cancel(NestedScope group) {
    StackHeadroom.require();
    CancellationNode root = rootOf(group).node();
    markAndWake(group);
    root.countCancellation();
    Host host = group.node().runsOn;
    if (root.crossesSchedulers) {
      Schedulers.alertAllContexts();
    } else if (host != null) {
      host.alertContexts();
    }
  }

  private static NestedScope rootOf(NestedScope scope) {
    NestedScope root = scope;
    int steps = 0;
    for (NestedScope parent; (parent = root.parent()) != null; ) {
      CancellationNode node = root.nodeIfAny();
      NestedScope known = node == null ? null : node.root;
      root = known != null ? known : parent;
      steps++;
    }
    NestedScope group = scope;
    for (int step = 1; steps > MARKER_DISTANCE && step < steps; step++) {
      group = requireNonNull(group.parent());
      if (step % MARKER_DISTANCE == 0) {
        group.node().root = root;
      }
    }
    return root;
  }

  /** Changes after every cancellation that could reach a group. */
  private static long versionOf(NestedScope scope) {
    CancellationNode root = rootOf(scope).nodeIfAny();
    return STOPS.get() + (root == null ? 0 : root.cancellations);
  }

  private static void markAndWake(NestedScope root) {
    Deque<NestedScope> pending = new ArrayDeque<>();
    for (NestedScope group = root; group != null; group = pending.poll()) {
      CancellationNode node = group.node();
      for (NestedScope child : node.markCancelled()) {
        pending.add(child);
      }
      node.waiters.wakeAll(Waiter.Outcome.CANCELLED);
    }
  }

  /** Whether a task of the given group, or of none, is cancelled on the given scheduler. */
  static boolean isCancelled(@Nullable NestedScope scope, @Nullable Host host) {
    long version = scope == null ? 0 : versionOf(scope);
    // Any scheduler's stop changes the version, which must not show in a deterministic one.
    boolean trustsVersion = host == null || !host.isDeterministic();
    NestedScope group = scope;
    for (; group != null; group = group.parent()) {
      CancellationNode node = group.nodeIfAny();
      if (node == null) {
        continue;
      }
      if (node.isCancelled() || (node.host != null && node.host.isStopping())) {
        return markUpTo(scope, group);
      }
      if (node.shielded || (trustsVersion && node.clearAt == version)) {
        break;
      }
    }
    if (host != null && host.isStopping() && !isShielded(scope)) {
      return markUpTo(scope, group);
    }
    for (NestedScope clear = scope; clear != null && clear != group; clear = clear.parent()) {
      CancellationNode node = clear.nodeIfAny();
      if (node != null) {
        node.clearAt = version;
      }
    }
    return false;
  }

  /** A shield keeps a stop from the code within it, but not from groups that this opens. */
  private static boolean isShielded(@Nullable NestedScope scope) {
    for (NestedScope group = scope; group != null && isSection(group); group = group.parent()) {
      if (group.node().shielded) {
        return true;
      }
    }
    return false;
  }

  public static boolean isSection(NestedScope group) {
    CancellationNode node = group.nodeIfAny();
    return node != null && node.section;
  }

  /** Marks the groups on the way, so that their awaits report it and later walks are short. */
  private static boolean markUpTo(@Nullable NestedScope scope, @Nullable NestedScope cancelled) {
    if (scope != cancelled) {
      StackHeadroom.require();
    }
    for (NestedScope group = scope; group != null && group != cancelled; group = group.parent()) {
      // A section reports nothing, and may be an outside thread's, which outlives a stop.
      if (!isSection(group)) {
        markAndWake(group);
      }
    }
    return true;
  }

  /** Arranges for a waiter to be woken when its group is cancelled, or wakes it now. */
  static void watch(NestedScope scope, Waiter waiter) {
    scope.node().waiters.add(waiter);
    link(scope);
    // Pairs with markAndWake(), which marks and then follows links: it finds this waiter, or this
    // finds its mark.
    if (isCancelledUncached(scope)) {
      waiter.wake(Waiter.Outcome.CANCELLED);
    }
  }

  /**
   * For a wait from outside a group that must end when the group is cancelled. Returns a list that
   * is woken then; the wait's condition must ask whether the group is cancelled.
   */
  public static WaitList waitersOf(NestedScope group) {
    link(group);
    isCancelledUncached(group); // Marks the group, if a cancellation came too early for the links.
    return group.node().waiters;
  }

  private static void link(NestedScope scope) {
    for (NestedScope group = scope, parent; (parent = group.parent()) != null; group = parent) {
      CancellationNode node = group.node();
      if (node.shielded) {
        break;
      }
      // A linked group proves nothing of its ancestors: whoever linked it may still be on the way.
      if (!node.linked) {
        parent.node().addChild(group);
        node.linked = true;
      }
    }
  }

  /** Ignores clearAt, which is out of date between a mark and its count. */
  private static boolean isCancelledUncached(NestedScope scope) {
    for (NestedScope group = scope; group != null; group = group.parent()) {
      CancellationNode node = group.node();
      if (node.isCancelled()) {
        return markUpTo(scope, group);
      }
      if (node.shielded) {
        break;
      }
    }
    return false;
  }

  /** Makes a token cancel a group that nothing has used yet. */
  public static <S extends NestedScope> S follow(S group, CancellationToken token) {
    CancellationNode node = group.node();
    node.token = requireNonNull(token, "token");
    rootOf(group).node().hasDeadlines = true;
    node.registration = token.onCancel(() -> cancel(group));
    return group;
  }

  /** Records when a timer will cancel a group, or that none will. */
  public static void setExpiry(NestedScope group, @Nullable Expiry expiry) {
    if (expiry != null) {
      rootOf(group).node().hasDeadlines = true;
    }
    group.node().expiry = expiry;
  }

  static long nanosLeft(NestedScope scope) {
    long left = Waits.FOREVER;
    CancellationNode root = rootOf(scope).nodeIfAny();
    if (root == null || !root.hasDeadlines) {
      return left;
    }
    for (NestedScope group = scope; group != null && left > 0; group = group.parent()) {
      CancellationNode node = group.nodeIfAny();
      if (node != null) {
        left = Math.min(left, node.nanosLeft());
        if (node.shielded) {
          break;
        }
      }
    }
    return left;
  }

  /** Lets go of a closed group. */
  public static void unlink(NestedScope group) {
    CancellationNode node = group.node();
    NestedScope parent = group.parent();
    if (node.linked && parent != null) {
      parent.node().removeChild(group);
    }
    if (node.registration != null) {
      node.registration.close();
    }
  }
}
