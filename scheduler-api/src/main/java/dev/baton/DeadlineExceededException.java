package dev.baton;

import java.util.concurrent.CancellationException;

/** A cancellation whose reason is that the delay of a {@code cancelAfter} has passed. */
public final class DeadlineExceededException extends CancellationException {
  private static final long serialVersionUID = 1;

  public DeadlineExceededException() {
    super("The deadline has passed");
  }
}
