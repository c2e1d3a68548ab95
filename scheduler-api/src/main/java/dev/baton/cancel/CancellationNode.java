package dev.baton.cancel;

import dev.baton.CancellationToken;
import dev.baton.internal.Host;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One group's place in the {@link CancellationTree}. */
public final class CancellationNode {
  /** The scheduler that the group's tasks go to, whose stop cancels it. */
  final @Nullable Host host;

  /** The scheduler whose contexts run the group's tasks, or the stretch of code that it marks. */
  final @Nullable Host runsOn;

  /** Waits to end when the group is cancelled. */
  final WaitList waiters = new WaitList(null);

  /** Whether ancestors' cancellation stops here. Set before the group is used. */
  public boolean shielded;

  /** Whether the group only marks a stretch of its parent's task. Set before the group is used. */
  public boolean section;

  /** The token that the group was opened with. Set before the group is used. */
  @Nullable CancellationToken token;

  CancellationToken.@Nullable Registration registration;

  /** The version of its tree at which neither this group nor an ancestor was cancelled. */
  volatile long clearAt = -1;

  /** The outermost group around this one, once someone has looked it up. Racy, but never wrong. */
  @Nullable NestedScope root;

  /** For a root: how many cancellations there have been in its tree. */
  volatile long cancellations;

  /** For a root: whether its tree has tasks on more than one scheduler. */
  volatile boolean crossesSchedulers;

  /** For a root: whether its tree has ever had a deadline, or a token that could have one. */
  volatile boolean hasDeadlines;

  /** The group's own deadline, unless something else has cancelled the group first. */
  volatile @Nullable Expiry expiry;

  /** Whether the parent's node lists this group. */
  volatile boolean linked;

  private volatile boolean cancelled;
  private @Nullable Set<NestedScope> children;

  public CancellationNode(@Nullable Host host, @Nullable Host runsOn) {
    this.host = host;
    this.runsOn = runsOn;
  }

  public boolean isCancelled() {
    // A token's callbacks run one by one, and this group's turn may not have come yet.
    return cancelled || (token != null && token.isCancelled());
  }

  long nanosLeft() {
    long left = Expiry.nanosLeft(expiry);
    return token == null ? left : Math.min(left, token.timeLeft().map(Waits::nanos).orElse(left));
  }

  /** Returns the linked children to cancel next. */
  synchronized List<NestedScope> markCancelled() {
    if (expiry != null && Expiry.nanosLeft(expiry) > 0) {
      expiry = null;
    }
    cancelled = true;
    return children == null ? List.of() : new ArrayList<>(children);
  }

  /** Clears the group's own cancellation, and returns whether there was one. */
  public synchronized boolean reset() {
    boolean was = cancelled;
    cancelled = false;
    return was;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
  synchronized void countCancellation() {
    cancellations++;
  }

  synchronized void addChild(NestedScope child) {
    if (children == null) {
      // In order, so that a cancellation wakes them in the same way on every run.
      children = new LinkedHashSet<>();
    }
    children.add(child);
  }

  synchronized void removeChild(NestedScope child) {
    if (children != null) {
      children.remove(child);
    }
  }
}
