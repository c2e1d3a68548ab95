package dev.baton.channel;

import static java.util.Objects.requireNonNull;

import dev.baton.Channel;
import dev.baton.ChannelClosedException;
import dev.baton.Mapper;
import dev.baton.waiting.Deadline;
import dev.baton.waiting.Failures;
import dev.baton.waiting.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The cases of a select, and how their handlers follow from a {@link Selection}. */
public abstract sealed class SelectCase<R extends @Nullable Object> implements Channel.Case<R> {
  private SelectCase() {}

  static <T, R extends @Nullable Object> SelectCase<R> receive(
      BoundedChannel<T> channel,
      Mapper<? super T, ? extends R> handler,
      @Nullable Callable<? extends R> whenClosed) {
    requireNonNull(handler, "handler");
    return new OnChannel<>(
        channel,
        null,
        result -> {
          if (result != Buffer.END) {
            return () -> handler.apply(channel.elementOf(result));
          }
          channel.throwIfFailed();
          return whenClosed;
        });
  }

  static <T, R extends @Nullable Object> SelectCase<R> send(
      BoundedChannel<T> channel, T element, Callable<? extends R> handler) {
    requireNonNull(handler, "handler");
    return new OnChannel<>(
        channel,
        requireNonNull(element, "element"),
        result -> {
          if (result == Buffer.END) {
            throw channel.refusal();
          }
          return handler;
        });
  }

  public static <R extends @Nullable Object> SelectCase<R> timeout(
      Duration timeout, Callable<? extends R> handler) {
    return new OnTimeout<>(Waits.nanos(timeout), requireNonNull(handler, "handler"));
  }

  public static <R extends @Nullable Object> R select(
      List<? extends Channel.Case<? extends R>> cases) throws InterruptedException {
    List<OnChannel<? extends R>> open = new ArrayList<>(cases.size());
    OnTimeout<? extends R> timeout = null;
    for (Channel.Case<? extends R> each : cases) {
      if (each instanceof OnChannel<? extends R> onChannel) {
        open.add(onChannel);
      } else if (timeout == null) {
        timeout = (OnTimeout<? extends R>) requireNonNull(each, "case");
      } else {
        throw new IllegalArgumentException("A select has two timeouts; allowed: one at most");
      }
    }
    if (open.isEmpty()) {
      throw new IllegalArgumentException("A select has no channel to wait for");
    }
    Callable<? extends R> handler = SelectCase.<R>choose(open, timeout);
    try {
      return handler.call();
    } catch (InterruptedException interrupt) {
      throw interrupt;
    } catch (Exception failure) {
      throw Failures.unchecked(failure);
    }
  }

  private static <R extends @Nullable Object> Callable<? extends R> choose(
      List<OnChannel<? extends R>> open, @Nullable OnTimeout<? extends R> timeout)
      throws InterruptedException {
    Deadline deadline = new Deadline(timeout == null ? Waits.FOREVER : timeout.nanos);
    while (!open.isEmpty()) {
      Transfer[] transfers = new Transfer[open.size()];
      Arrays.setAll(transfers, index -> open.get(index).newTransfer());
      Transfer over = new Selection(Selection.enter(), transfers).await(deadline.nanosLeft());
      if (over == null) {
        return requireNonNull(timeout).handler;
      }
      OnChannel<? extends R> chosen = open.remove(Arrays.asList(transfers).indexOf(over));
      Callable<? extends R> handler = chosen.reaction.to(requireNonNull(over.result));
      if (handler != null) {
        return handler;
      }
    }
    throw new ChannelClosedException(null);
  }

  private interface Reaction<R extends @Nullable Object> {
    /** Returns the handler for a transfer's result, or null to go on without this case. */
    @Nullable Callable<? extends R> to(Object result);
  }

  private static final class OnChannel<R extends @Nullable Object> extends SelectCase<R> {
    private final BoundedChannel<?> channel;
    private final @Nullable Object outgoing;
    final Reaction<R> reaction;

    OnChannel(BoundedChannel<?> channel, @Nullable Object outgoing, Reaction<R> reaction) {
      this.channel = channel;
      this.outgoing = outgoing;
      this.reaction = reaction;
    }

    Transfer newTransfer() {
      return new Transfer(channel, outgoing);
    }
  }

  private static final class OnTimeout<R extends @Nullable Object> extends SelectCase<R> {
    final long nanos;
    final Callable<? extends R> handler;

    OnTimeout(long nanos, Callable<? extends R> handler) {
      this.nanos = nanos;
      this.handler = handler;
    }
  }
}
