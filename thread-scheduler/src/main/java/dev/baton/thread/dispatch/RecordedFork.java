package dev.baton.thread.dispatch;

import dev.baton.thread.recording.FlightEvents;
import dev.baton.waiting.ExecutionContext;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A body forked while chores are recorded. If it is stolen, an event says where it came from. */
final class RecordedFork<T extends @Nullable Object> implements Callable<T> {
  private final Callable<T> body;
  private final @Nullable Seat forkersSeat;
  private final Thread forker = Thread.currentThread();
  private final long forkedAt = System.nanoTime();

  RecordedFork(Callable<T> body, @Nullable Seat forkersSeat) {
    this.body = body;
    this.forkersSeat = forkersSeat;
  }

  @Override
  public T call() throws Exception {
    if (Thread.currentThread() != forker
        && ExecutionContext.current() instanceof WorkerContext thief) {
      Seat seat = thief.seat();
      if (seat != null) {
        FlightEvents.stolenFork(
            seat.meter.track,
            forker,
            forkersSeat == null ? null : forkersSeat.meter.track,
            forkedAt);
      }
    }
    return body.call();
  }
}
