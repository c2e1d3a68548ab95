package dev.baton.channel;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A channel's waiting sends, or its waiting receives. The channel's lock guards it. */
final class TransferQueue {
  /** Also read without the lock, to learn whether anybody waits. */
  private volatile @Nullable Transfer oldest;

  private @Nullable Transfer newest;

  boolean isEmpty() {
    return oldest == null;
  }

  @Nullable Transfer oldest() {
    return oldest;
  }

  void add(Transfer transfer, Claim claim) {
    transfer.claim = claim;
    transfer.older = newest;
    if (newest == null) {
      oldest = transfer;
    } else {
      newest.newer = transfer;
    }
    newest = transfer;
  }

  /** Does nothing if the transfer is not queued. */
  void remove(Transfer transfer) {
    if (transfer.claim == null) {
      return;
    }
    if (transfer.older == null) {
      oldest = transfer.newer;
    } else {
      transfer.older.newer = transfer.newer;
    }
    if (transfer.newer == null) {
      newest = transfer.older;
    } else {
      transfer.newer.older = transfer.older;
    }
    transfer.claim = null;
    transfer.older = null;
    transfer.newer = null;
  }

  /**
   * Removes a transfer, and chooses it unless its wait has ended in another way.
   *
   * @param result what it ends with; null to have its caller try again
   * @return the sleeper to wake once the lock is released, or null if it was too late
   */
  @Nullable Claim choose(Transfer transfer, @Nullable Object result) {
    Claim claim = requireNonNull(transfer.claim);
    remove(transfer);
    transfer.result = result; // First, as the caller of a chosen transfer does not take the lock.
    if (claim.choose(transfer)) {
      return claim;
    }
    transfer.result = null;
    return null;
  }

  /** Chooses the oldest transfer that still waits, if there is one. */
  @Nullable Claim chooseOldest(@Nullable Object result) {
    Claim chosen = null;
    for (Transfer next; chosen == null && (next = oldest) != null; ) {
      chosen = choose(next, result);
    }
    return chosen;
  }

  /** Whether anybody still waits here, apart from one wait. */
  boolean hasWaiterBesides(Claim own) {
    for (Transfer transfer = oldest; transfer != null; transfer = transfer.newer) {
      if (transfer.claim != own && requireNonNull(transfer.claim).isOpen()) {
        return true;
      }
    }
    return false;
  }
}
