package dev.baton.channel;

import static java.util.Objects.requireNonNull;

import dev.baton.Channel;
import dev.baton.ChannelClosedException;
import dev.baton.Mapper;
import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import dev.baton.waiting.Waiter;
import dev.baton.waiting.Waits;
import java.time.Duration;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A channel. With a buffer, each element or free place wakes one waiter, which tries again. At a
 * rendezvous, whoever comes second hands the element over under the lock.
 */
public final class BoundedChannel<T> implements Channel<T> {
  private final int capacity;

  /** Null for a rendezvous. */
  private final @Nullable Buffer buffer;

  private final Object lock = new Object();
  private final TransferQueue senders = new TransferQueue();
  private final TransferQueue receivers = new TransferQueue();

  // Written once, under the lock. The error comes first, so whoever meets the end can read it.
  private @Nullable Throwable error;
  private volatile boolean closed;

  public BoundedChannel(int capacity) {
    this(capacity, Buffer.SEGMENT_LENGTH);
  }

  BoundedChannel(int capacity, int segmentLength) {
    if (capacity < 0) {
      throw new IllegalArgumentException("capacity is " + capacity + "; allowed: 0 or more");
    }
    this.capacity = capacity;
    this.buffer = capacity == 0 ? null : new Buffer(capacity, segmentLength);
  }

  // Sending.

  @Override
  public void send(T element) throws InterruptedException {
    sendWithin(element, Waits.FOREVER);
  }

  @Override
  public boolean send(T element, Duration timeout) throws InterruptedException {
    return sendWithin(element, Waits.nanos(timeout));
  }

  private boolean sendWithin(T element, long timeoutNanos) throws InterruptedException {
    ExecutionContext context = Selection.enter();
    if (sendIfReady(element)) {
      return true;
    }
    Object result = await(context, element, timeoutNanos);
    if (result == Buffer.END) {
      throw refusal();
    }
    return result != null;
  }

  @Override
  public boolean trySend(T element) {
    ExecutionContext.offerSwitch();
    return sendIfReady(element);
  }

  private boolean sendIfReady(T element) {
    requireNonNull(element, "element");
    StackHeadroom.require();
    Attempt attempt = offer(element);
    if (attempt == Attempt.CLOSED) {
      throw refusal();
    }
    return attempt == Attempt.DONE;
  }

  Attempt offer(Object element) {
    if (buffer == null) {
      return handToReceiver(element);
    }
    Attempt attempt = buffer.offer(element);
    if (attempt == Attempt.DONE && !receivers.isEmpty()) {
      wakeOldest(receivers, null);
    }
    return attempt;
  }

  private Attempt handToReceiver(Object element) {
    if (closed) {
      return Attempt.CLOSED;
    }
    return !receivers.isEmpty() && wakeOldest(receivers, element)
        ? Attempt.DONE
        : Attempt.MUST_WAIT;
  }

  ChannelClosedException refusal() {
    return new ChannelClosedException(error);
  }

  // Receiving.

  @Override
  public T receive() throws InterruptedException {
    return elementOf(requireNonNull(receiveWithin(Waits.FOREVER)));
  }

  @Override
  public Optional<T> receive(Duration timeout) throws InterruptedException {
    return Optional.ofNullable(receiveWithin(Waits.nanos(timeout))).map(this::elementOf);
  }

  @Override
  public Optional<T> tryReceive() {
    ExecutionContext.offerSwitch();
    StackHeadroom.require();
    return Optional.ofNullable(poll()).map(this::elementOf);
  }

  private @Nullable Object receiveWithin(long timeoutNanos) throws InterruptedException {
    ExecutionContext context = Selection.enter();
    StackHeadroom.require();
    Object result = poll();
    return result != null ? result : await(context, null, timeoutNanos);
  }

  /** Returns an element, {@link Buffer#END}, or null if that would take a wait. */
  @Nullable Object poll() {
    if (buffer == null) {
      return closed ? Buffer.END : senders.isEmpty() ? null : takeFromSender();
    }
    Object result = buffer.poll();
    if (result != null && !senders.isEmpty()) {
      wakeOldest(senders, null);
    }
    return result;
  }

  private @Nullable Object takeFromSender() {
    Claim sender = null;
    Object element = null;
    synchronized (lock) {
      for (Transfer next; sender == null && !closed && (next = senders.oldest()) != null; ) {
        element = next.outgoing;
        sender = senders.choose(next, element);
      }
    }
    return wake(sender) ? element : null;
  }

  @SuppressWarnings("unchecked") // Only a T can be sent.
  T elementOf(Object result) {
    if (result == Buffer.END) {
      throwIfFailed();
      throw new ChannelClosedException(null);
    }
    return (T) result;
  }

  /** For a receiver that has met the end. */
  void throwIfFailed() {
    if (error != null) {
      throw Failures.unchecked(error);
    }
  }

  @Override
  public Iterator<T> iterator() {
    return new Receiver();
  }

  // Waiting.

  private @Nullable Object await(
      ExecutionContext context, @Nullable Object outgoing, long timeoutNanos)
      throws InterruptedException {
    Transfer transfer = new Transfer(this, outgoing);
    new Selection(context, transfer).await(timeoutNanos);
    return transfer.result;
  }

  /** Queues a transfer, and returns whether its caller may sleep. */
  boolean enqueue(Transfer transfer, Claim claim) {
    synchronized (lock) {
      TransferQueue partners = transfer.isSend() ? receivers : senders;
      if (closed || (buffer == null && partners.hasWaiterBesides(claim))) {
        return false;
      }
      queueOf(transfer).add(transfer, claim);
    }
    // Pairs with offer() and poll(), which change the buffer and then look for waiters. Without
    // this second look, a change just before the transfer was queued would wake nobody.
    return !bufferAllows(transfer);
  }

  void dequeue(Transfer transfer) {
    synchronized (lock) {
      queueOf(transfer).remove(transfer);
    }
  }

  private TransferQueue queueOf(Transfer transfer) {
    return transfer.isSend() ? senders : receivers;
  }

  boolean isRendezvous() {
    return buffer == null;
  }

  boolean bufferAllows(Transfer transfer) {
    return buffer != null && (transfer.isSend() ? buffer.mayOffer() : buffer.mayPoll());
  }

  /**
   * Returns whether anybody was waiting.
   *
   * @param element what to hand over, unless the channel has closed; null to have them try again
   */
  private boolean wakeOldest(TransferQueue queue, @Nullable Object element) {
    Claim sleeper;
    synchronized (lock) {
      sleeper = element != null && closed ? null : queue.chooseOldest(element);
    }
    return wake(sleeper);
  }

  private static boolean wake(@Nullable Claim sleeper) {
    if (sleeper != null) {
      sleeper.wake(Waiter.Outcome.SIGNALLED);
    }
    return sleeper != null;
  }

  // Closing.

  @Override
  public void close() {
    end(null);
  }

  @Override
  public void close(Throwable error) {
    end(requireNonNull(error, "error"));
  }

  private void end(@Nullable Throwable cause) {
    ExecutionContext.offerSwitch();
    StackHeadroom.require();
    synchronized (lock) {
      if (closed) {
        return;
      }
      error = cause;
      if (buffer != null) {
        buffer.offer(Buffer.END);
      }
      closed = true;
    }
    while (wakeOldest(receivers, null) || wakeOldest(senders, null)) {
      // Nobody joins the queues of a closed channel, so this ends.
    }
  }

  @Override
  public boolean isClosed() {
    synchronized (lock) { // Or one who has met the end could still be told that it is open.
      return closed;
    }
  }

  // Selecting.

  @Override
  public <R extends @Nullable Object> Case<R> onReceive(Mapper<? super T, ? extends R> handler) {
    return SelectCase.receive(this, handler, null);
  }

  @Override
  public <R extends @Nullable Object> Case<R> onReceive(
      Mapper<? super T, ? extends R> handler, Callable<? extends R> whenClosed) {
    return SelectCase.receive(this, handler, requireNonNull(whenClosed, "whenClosed"));
  }

  @Override
  public <R extends @Nullable Object> Case<R> onSend(T element, Callable<? extends R> handler) {
    return SelectCase.send(this, element, handler);
  }

  @Override
  public String toString() {
    return "channel @%x of capacity %s".formatted(System.identityHashCode(this), capacity);
  }

  private final class Receiver implements Iterator<T> {
    private @Nullable Object next;

    @Override
    public boolean hasNext() {
      if (next == null) {
        try {
          next = receiveWithin(Waits.FOREVER);
        } catch (InterruptedException interrupt) {
          throw Failures.ofDirectCall(interrupt);
        }
      }
      if (next == Buffer.END) {
        throwIfFailed();
      }
      return next != Buffer.END;
    }

    @Override
    public T next() {
      if (!hasNext()) {
        throw new NoSuchElementException("The channel is closed and empty");
      }
      T element = elementOf(requireNonNull(next));
      next = null;
      return element;
    }
  }
}
