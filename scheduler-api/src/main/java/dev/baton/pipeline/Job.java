package dev.baton.pipeline;

import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import org.jspecify.annotations.Nullable;

/**
 * Some items on their way through one stage.
 *
 * <p>A job may block, or its items may turn costly. One that is <em>overdue</em> has the results
 * that it has so far passed on, and ends after its present item; what is left becomes another job.
 */
final class Job {
  final Stage stage;

  // Its worker's while it runs, and otherwise guarded by the run's lock.
  final @Nullable Object[] items;
  int from;
  int to;
  Expanding.@Nullable OpenStream open;
  @Nullable Object[] results = Chunk.NO_ITEMS;
  int itemsBegun;

  @SuppressWarnings("NullAway.Init") // Set before it runs.
  ExecutionContext context;

  // Guarded by the run's lock.
  Chunk place;
  int resultsPassedOn;
  long startedAt;

  /** Whether it is taken to keep a virtual processor busy. */
  boolean computes;

  /** Whether the run's timer has seen it before. */
  boolean seen;

  // The worker counts a result and then reads the flag; the timer sets the flag and then reads the
  // count. So a result is passed on by the timer, or the job ends before it can block again.
  volatile int resultCount;
  volatile boolean overdue;

  Job(Stage stage, @Nullable Object[] items, int from, int to, Chunk place) {
    this.stage = stage;
    this.items = items;
    this.from = from;
    this.to = to;
    this.place = place;
  }

  /** Comes before each item. Throws if the run is cancelled. */
  boolean mayGoOn() {
    if (context.checkpoint()) {
      throw Failures.cancelled();
    }
    return !overdue || itemsBegun + resultCount == 0; // Every job must get somewhere.
  }

  boolean hasItem() {
    return from < to;
  }

  boolean hasWorkLeft() {
    return open != null || hasItem();
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"}) // Plan's types fit.
  <T extends @Nullable Object> T nextItem() {
    itemsBegun++;
    return (T) items[from++];
  }

  boolean hasRoom() {
    return resultCount < results.length;
  }

  void emit(@Nullable Object result) {
    int count = resultCount;
    results[count] = result;
    resultCount = count + 1;
  }

  void closeStream() {
    Expanding.OpenStream finished = open;
    if (finished != null) {
      open = null;
      finished.stream().close();
    }
  }

  /** Closes the stream of a job that will not go on, without hiding why. */
  void abandon(Throwable reason) {
    try {
      closeStream();
    } catch (RuntimeException | Error failure) {
      if (failure != reason) {
        reason.addSuppressed(failure);
      }
    }
  }
}
