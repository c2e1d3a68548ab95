package dev.baton.channel;

import dev.baton.internal.Spin;
import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.Deadline;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import dev.baton.waiting.Waiter;
import dev.baton.waiting.Waits;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A wait for the first of some transfers. A plain send or receive is a selection of one. */
final class Selection {
  private final ExecutionContext context;
  private final Transfer[] transfers;

  /** How the last sleep ended. */
  private Waiter.Outcome outcome = Waiter.Outcome.SIGNALLED;

  Selection(ExecutionContext context, Transfer... transfers) {
    this.context = context;
    this.transfers = transfers;
  }

  /**
   * Begins a call that may wait. Tasks that keep each other busy never sleep, so this is also where
   * they share their virtual processors and notice a cancellation.
   */
  static ExecutionContext enter() throws InterruptedException {
    ExecutionContext context = ExecutionContext.current();
    boolean cancelled = context.checkpoint();
    Waits.throwIfInterrupted();
    if (cancelled) {
      throw Failures.cancelled();
    }
    return context;
  }

  /** Returns the one transfer that is over, or null if the time ran out. */
  @Nullable Transfer await(long timeoutNanos) throws InterruptedException {
    StackHeadroom.require();
    Deadline deadline = new Deadline(timeoutNanos);
    while (true) {
      for (Transfer transfer : transfers) {
        if (transfer.attempt()) {
          return transfer;
        }
      }
      long left = deadline.nanosLeft();
      if (left <= 0 || outcome == Waiter.Outcome.TIMED_OUT) {
        return null;
      }
      // A chosen transfer comes before anything else. It has its element, or it has had the only
      // wake-up for an element, which would otherwise lie there while other receivers sleep.
      Transfer chosen = pause(left);
      if (chosen != null && chosen.attempt()) {
        return chosen;
      }
      enter();
      if (outcome == Waiter.Outcome.CANCELLED) {
        throw Failures.cancelled();
      }
    }
  }

  /** Waits until something may have changed, and returns the transfer that was chosen, if any. */
  private @Nullable Transfer pause(long timeoutNanos) {
    long spinNanos = Math.min(timeoutNanos, context.spinNanos());
    // A buffer is watched before queuing, which leaves the other side on its fast path. The partner
    // at a rendezvous needs a queued transfer to find.
    boolean queuesFirst = spinNanos > 0 && hasRendezvous();
    if (spinNanos > 0 && !queuesFirst && Spin.until(this::mayGoAhead, spinNanos)) {
      return null;
    }
    Claim claim = new Claim(context, this);
    Transfer chosen;
    try {
      if (queueAll(claim) && !(queuesFirst && Spin.until(() -> !claim.isOpen(), spinNanos))) {
        outcome = Waits.sleep(context, claim, timeoutNanos);
      }
    } catch (OutOfMemoryError | StackOverflowError noRoom) {
      if (claim.withdraw() == null) {
        throw noRoom;
      }
    } finally {
      chosen = claim.withdraw();
      for (Transfer transfer : transfers) {
        if (transfer != chosen) {
          transfer.channel.dequeue(transfer);
        }
      }
    }
    return chosen;
  }

  /** Returns false if one of the transfers turns out to need no wait. */
  private boolean queueAll(Claim claim) {
    for (Transfer transfer : transfers) {
      if (!transfer.channel.enqueue(transfer, claim)) {
        return false;
      }
    }
    return true;
  }

  private boolean hasRendezvous() {
    for (Transfer transfer : transfers) {
      if (transfer.channel.isRendezvous()) {
        return true;
      }
    }
    return false;
  }

  private boolean mayGoAhead() {
    for (Transfer transfer : transfers) {
      if (transfer.channel.bufferAllows(transfer)) {
        return true;
      }
    }
    return false;
  }

  /** What a dump says that the context waits for. */
  @Override
  public String toString() {
    return Arrays.stream(transfers).map(Transfer::toString).collect(Collectors.joining(" or "));
  }
}
