package dev.baton.fork;

import dev.baton.internal.StackHeadroom;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A group's only task, in a FIFO chore queue. The group keeps the ticket too, so a cancelled wait
 * need not last until the queue gets to it; whoever claims it first settles it.
 */
public final class PostedChore implements OutsideTasks {
  private final AtomicReference<@Nullable StealableChore<?>> unclaimed = new AtomicReference<>();
  private final Executor scheduler;

  PostedChore(Executor scheduler) {
    this.scheduler = scheduler;
  }

  @Override
  public void add(StealableChore<?> chore) {
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      unclaimed.set(chore);
      send();
    }
  }

  private void send() {
    try {
      scheduler.execute(this);
    } catch (RuntimeException | Error refusal) {
      if (take() != null) {
        throw refusal;
      }
    }
  }

  @Override
  public @Nullable StealableChore<?> take() {
    return unclaimed.getAndSet(null);
  }

  @Override
  public void run() {
    StealableChore<?> chore = take();
    if (chore != null) {
      chore.run();
    }
  }

  @Override
  public void abandon() {
    StealableChore<?> chore = take();
    if (chore != null) {
      chore.group().cancel();
      chore.drop();
      chore.group().countFinished(1);
    }
  }
}
