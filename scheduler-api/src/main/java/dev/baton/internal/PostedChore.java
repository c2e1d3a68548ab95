package dev.baton.internal;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A task-group task in a FIFO chore queue. Its group keeps the ticket too, so a cancelled wait need
 * not last until the queue gets to it; whoever claims it first settles it.
 */
public final class PostedChore implements Abandonable {
  private final AtomicReference<@Nullable StealableChore<?>> unclaimed;

  PostedChore(StealableChore<?> chore) {
    unclaimed = new AtomicReference<>(chore);
  }

  @Nullable StealableChore<?> claim() {
    return unclaimed.getAndSet(null);
  }

  boolean isClaimed() {
    return unclaimed.get() == null;
  }

  @Override
  public void run() {
    StealableChore<?> chore = claim();
    if (chore != null) {
      chore.run();
    }
  }

  @Override
  public void abandon() {
    StealableChore<?> chore = claim();
    if (chore != null) {
      chore.group().cancel();
      chore.drop();
      chore.group().countFinished();
    }
  }
}
