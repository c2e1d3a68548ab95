package dev.baton.pipeline;

import dev.baton.spi.Timers;
import dev.baton.waiting.Waits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The step that gathers items in lists. It is serial. */
final class Batching implements Step {
  private final int size;
  private final long delayNanos;
  private @Nullable Batch batch;

  private static final class Batch {
    final List<@Nullable Object> items = new ArrayList<>();
    Timers.@Nullable Timer timer;
    volatile boolean due;
  }

  Batching(int size, long delayNanos) {
    this.size = size;
    this.delayNanos = delayNanos;
  }

  @Override
  public int mostResults(int items, int chunkSize) {
    return items / size + 2;
  }

  @Override
  public void run(Job job) {
    boolean flush = !job.hasItem();
    while (job.hasItem() && job.mayGoOn()) {
      if (batch == null) {
        batch = new Batch();
      }
      batch.items.add(job.<@Nullable Object>nextItem());
      if (batch.items.size() == size) {
        passOn(batch, job);
      }
    }
    Batch partial = batch;
    if (partial == null) {
      return;
    }
    if (flush || partial.due) {
      passOn(partial, job);
    } else if (partial.timer == null && delayNanos != Waits.FOREVER) {
      partial.timer = job.stage.run.callWorkerAfter(delayNanos, () -> partial.due = true);
    }
  }

  private void passOn(Batch finished, Job job) {
    close();
    job.emit(finished.items);
  }

  @Override
  public boolean holdsItems() {
    return batch != null;
  }

  @Override
  public boolean isDue() {
    Batch current = batch; // Read once, as a failed run closes this without the lock.
    return current != null && current.due;
  }

  @Override
  public void close() {
    if (batch != null && batch.timer != null) {
      batch.timer.stop();
    }
    batch = null;
  }
}
