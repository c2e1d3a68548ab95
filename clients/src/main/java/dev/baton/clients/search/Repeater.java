package dev.baton.clients.search;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Keeps so many copies of a task on an executor, each of which submits itself again. */
final class Repeater implements AutoCloseable {
  private final Executor executor;
  private final Runnable task;
  private final LongAdder runs = new LongAdder();
  private final CompletableFuture<?>[] ends;
  private volatile boolean closed;

  Repeater(Executor executor, int copies, Runnable task) {
    this.executor = executor;
    this.task = task;
    ends =
        Stream.generate(CompletableFuture::new).limit(copies).toArray(CompletableFuture<?>[]::new);
    for (CompletableFuture<?> end : ends) {
      executor.execute(() -> run(end));
    }
  }

  long runs() {
    return runs.sum();
  }

  /** Waits for the copies to stop, and throws if one failed. */
  @Override
  public void close() {
    closed = true;
    CompletableFuture.allOf(ends).join();
  }

  private void run(CompletableFuture<?> end) {
    try {
      if (closed) {
        end.complete(null);
      } else {
        task.run();
        runs.increment();
        executor.execute(() -> run(end));
      }
    } catch (RuntimeException | Error failure) {
      end.completeExceptionally(failure);
    }
  }
}
