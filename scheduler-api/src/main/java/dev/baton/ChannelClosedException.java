package dev.baton;

import org.jspecify.annotations.Nullable;

/**
 * Thrown by a send to a closed {@link Channel}, and by a receive from one that is closed and empty.
 * For a sender, the cause is the error that the channel was closed with, if any.
 */
public final class ChannelClosedException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  public ChannelClosedException(@Nullable Throwable cause) {
    super("The channel is closed", cause);
  }
}
