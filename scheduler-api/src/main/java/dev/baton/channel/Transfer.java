package dev.baton.channel;

import org.jspecify.annotations.Nullable;

/**
 * A send or a receive that may have to wait. While it is queued, the channel's lock guards its
 * fields; otherwise they are its caller's.
 */
final class Transfer {
  final BoundedChannel<?> channel;

  /** What to send; null for a receive. */
  final @Nullable Object outgoing;

  /** Null until it is over. Then the element that moved, or {@link Buffer#END}. */
  @Nullable Object result;

  /** Set while it is queued. */
  @Nullable Claim claim;

  @Nullable Transfer older;
  @Nullable Transfer newer;

  Transfer(BoundedChannel<?> channel, @Nullable Object outgoing) {
    this.channel = channel;
    this.outgoing = outgoing;
  }

  boolean isSend() {
    return outgoing != null;
  }

  /** Carries it out if that takes no wait, and returns whether it is over. */
  boolean attempt() {
    if (result == null) {
      result = outgoing == null ? channel.poll() : resultOf(channel.offer(outgoing));
    }
    return result != null;
  }

  private @Nullable Object resultOf(Attempt attempt) {
    return attempt == Attempt.DONE ? outgoing : attempt == Attempt.CLOSED ? Buffer.END : null;
  }

  /** For dumps. */
  @Override
  public String toString() {
    return (isSend() ? "room in " : "an element of ") + channel;
  }
}
