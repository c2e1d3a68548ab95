package dev.baton;

import dev.baton.channel.BoundedChannel;
import dev.baton.channel.SelectCase;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A bounded queue between any number of senders and receivers, which may be tasks or outside
 * threads. A task that waits for it passes its virtual processor on. Elements are never null.
 *
 * <p>Each call that can wait throws {@link InterruptedException} if its thread is interrupted, and
 * {@link java.util.concurrent.CancellationException} if its task is cancelled, even if it need not
 * wait. A call that throws or times out has moved no element; one that has moved an element returns
 * normally, whatever happened at the same moment.
 *
 * <p>A channel is not {@link AutoCloseable}, since a sender that failed would then close it as if
 * it had sent everything.
 *
 * <p>Waiters are woken oldest first, but a running task may take a buffered element or a free place
 * before them.
 */
public sealed interface Channel<T> extends Iterable<T> permits BoundedChannel {
  /**
   * Makes a channel that holds so many elements. With a capacity of 0 it is a rendezvous: a send
   * ends when a receiver has the element. Unused capacity takes no memory.
   *
   * @throws IllegalArgumentException if the capacity is negative
   */
  static <T> Channel<T> bounded(int capacity) {
    return new BoundedChannel<>(capacity);
  }

  /**
   * Sends an element, waiting for room.
   *
   * @throws ChannelClosedException if the channel is closed first
   */
  void send(T element) throws InterruptedException;

  /** Like {@link #send(Object)}, but returns false if the time runs out. */
  boolean send(T element, Duration timeout) throws InterruptedException;

  /** Like {@link #send(Object)}, but returns false rather than wait. */
  boolean trySend(T element);

  /**
   * Takes the oldest element, waiting for one. Once the channel is closed with an error and empty,
   * this throws that error, a checked one inside a {@link
   * java.util.concurrent.CompletionException}.
   *
   * @throws ChannelClosedException if the channel is closed without an error, and empty
   */
  T receive() throws InterruptedException;

  /** Like {@link #receive()}, but returns nothing if the time runs out. */
  Optional<T> receive(Duration timeout) throws InterruptedException;

  /** Like {@link #receive()}, but returns nothing rather than wait. */
  Optional<T> tryReceive();

  /**
   * Refuses further elements, those of waiting senders included. Receivers still get what the
   * channel holds. Only the first close has an effect.
   */
  void close();

  /** Like {@link #close()}, but after the last element receivers get an error. */
  void close(Throwable error);

  /** Whether the channel is closed. It may still hold elements. */
  boolean isClosed();

  /**
   * Receives until the channel is closed and empty. It is {@code hasNext} that waits and takes the
   * element. An interrupt comes out as a {@link java.util.concurrent.CancellationException}, and
   * the flag is kept.
   */
  @Override
  Iterator<T> iterator();

  // Selecting.

  /** One of the things that a {@link #select} waits for, and what to do then. It can be reused. */
  sealed interface Case<R extends @Nullable Object> permits SelectCase {}

  /**
   * Waits until one of the cases can go ahead, carries out that one alone, and returns its
   * handler's result. If several can, the first in the list does. A handler's checked exception
   * arrives inside a {@link java.util.concurrent.CompletionException}, unless it is an interrupt.
   *
   * @throws ChannelClosedException if it would send to a closed channel, or has no channel left
   * @throws IllegalArgumentException if no case names a channel, or two are timeouts
   */
  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only copied.
  static <R extends @Nullable Object> R select(Case<? extends R>... cases)
      throws InterruptedException {
    return select(List.of(cases));
  }

  /** Like {@link #select(Case...)}, for a list. */
  static <R extends @Nullable Object> R select(List<? extends Case<? extends R>> cases)
      throws InterruptedException {
    return SelectCase.select(cases);
  }

  /**
   * The case of receiving an element. Once the channel is closed and empty, a select goes on
   * without it, or throws the error that it was closed with.
   */
  <R extends @Nullable Object> Case<R> onReceive(Mapper<? super T, ? extends R> handler);

  /** Like {@link #onReceive(Mapper)}, but a close without an error is chosen too. */
  <R extends @Nullable Object> Case<R> onReceive(
      Mapper<? super T, ? extends R> handler, Callable<? extends R> whenClosed);

  /** The case of sending an element. */
  <R extends @Nullable Object> Case<R> onSend(T element, Callable<? extends R> handler);

  /** The case of nothing else happening in time. With zero, the select does not wait. */
  static <R extends @Nullable Object> Case<R> onTimeout(
      Duration timeout, Callable<? extends R> handler) {
    return SelectCase.timeout(timeout, handler);
  }
}
