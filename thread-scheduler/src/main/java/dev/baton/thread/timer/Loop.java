package dev.baton.thread.timer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.baton.MessageLoop;
import dev.baton.internal.Abandonable;
import dev.baton.internal.Spin;
import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A message loop. Its consumer is a chore, which is queued only while a message is due. */
final class Loop extends Timeline<Message> implements MessageLoop {
  /** How long a loop with more to do keeps a worker before it goes to the back of the queue. */
  private static final long TURN_NANOS = 200_000;

  /** The same as a count, for a clock that is coarse or stands still. */
  private static final int MESSAGES_PER_TURN = 4096;

  private static final int MESSAGES_PER_CLOCK_READING = 64;

  /**
   * How long to let messages gather when they arrive even during a collection. Taking them one by
   * one would pull the top of the stack away from the producer for each.
   */
  private static final int GATHER_NANOS = 10_000;

  /** An alarm that is nearer than this is left to ring in vain, which costs less than waking. */
  private static final long FAR_NANOS = 1_000_000_000;

  private final String name;
  private final Turn turn = new Turn();
  private final AtomicInteger removed = new AtomicInteger();
  private final CompletableFuture<List<Runnable>> termination = new CompletableFuture<>();

  /** Guarded by this. */
  private List<Runnable> dropped = List.of();

  Loop(SchedulerTimers owner, String name) {
    super(owner, /* stripes= */ 1);
    this.name = name;
  }

  @Override
  public String name() {
    return name;
  }

  // Posting.

  @Override
  public void execute(Runnable message) {
    if (!post(message, null)) {
      throw owner.scheduler.isShutdown()
          ? owner.rejection()
          : new RejectedExecutionException("Message loop " + name + " has quit");
    }
  }

  @Override
  public boolean post(Runnable message, @Nullable Object token) {
    ExecutionContext.offerSwitch();
    Message entry = new Message(time.now(), message, token, owner.capture());
    return !owner.scheduler.isShutdown() && queue.offerImmediate(entry);
  }

  @Override
  public boolean postDelayed(Runnable message, Duration delay, @Nullable Object token) {
    long nanos = Waits.nanos(requireNonNull(delay, "delay"));
    return nanos <= 0 ? post(message, token) : postTimed(time.after(nanos), message, token);
  }

  @Override
  public boolean postAt(Runnable message, long nanoTime, @Nullable Object token) {
    long deadline = time.at(nanoTime);
    boolean accepted = postTimed(deadline, message, token);
    if (accepted && deadline < time.now()) {
      queue.signal(); // It may belong ahead of messages that the consumer has already collected.
    }
    return accepted;
  }

  private boolean postTimed(long deadline, Runnable message, @Nullable Object token) {
    ExecutionContext.offerSwitch();
    Message entry = new Message(deadline, message, token, owner.capture());
    owner.holdClock();
    return !owner.scheduler.isShutdown() && queue.offer(entry);
  }

  // Finding and removing.

  @Override
  public boolean has(Object token) {
    return hasMatching(carrying(token));
  }

  @Override
  public boolean hasMatching(BiPredicate<? super Runnable, @Nullable Object> test) {
    requireNonNull(test, "test");
    return queue.anyMatch(message -> message.matches(test));
  }

  @Override
  public int remove(Object token) {
    return removeMatching(carrying(token));
  }

  @Override
  public int removeMatching(BiPredicate<? super Runnable, @Nullable Object> test) {
    requireNonNull(test, "test");
    List<Message> matches = pending(candidate -> candidate.matches(test));
    int count = 0;
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      for (Message message : matches) {
        count += cancel(message) ? 1 : 0;
      }
      if (count > 0 && backlog() == 0) {
        queue.replanIfLaterThan(
            time.after(FAR_NANOS)); // Its alarm would keep an idle loop reachable.
      }
    }
    return count;
  }

  private static BiPredicate<Runnable, @Nullable Object> carrying(Object token) {
    requireNonNull(token, "token");
    return (message, other) -> token.equals(other);
  }

  private boolean cancel(Message message) {
    boolean cancelled = queue.cancel(message);
    if (cancelled && !message.wasPopped()) {
      removed.incrementAndGet();
    }
    return cancelled;
  }

  @Override
  public int backlog() {
    int gone = removed.get();
    return queue.unpolled() - gone;
  }

  // Running.

  @Override
  void wake() {
    owner.access.enqueue(turn);
  }

  @Override
  void wakeByAlarm() {
    wake();
  }

  /** The chore that holds the consumer's role. */
  private final class Turn implements Abandonable {
    @Override
    public void run() {
      boolean resting = false;
      try {
        resting = deliverForOneTurn();
      } finally {
        if (!resting) {
          queueAgain();
        }
      }
    }

    private void queueAgain() {
      try {
        owner.access.enqueueLast(this);
      } catch (OutOfMemoryError noRoom) {
        wakeLater.defer();
      }
    }

    /** The scheduler has already dropped every message, so this turn only finishes the loop. */
    @Override
    public void abandon() {
      run();
    }
  }

  /** Returns true if the loop has gone to sleep or finished, and false if it has more to do. */
  private boolean deliverForOneTurn() {
    ExecutionContext context = ExecutionContext.current();
    long start = time.now();
    queue.collect(start);
    boolean flooded = queue.hasNew();
    int nextReading = 1;
    for (int count = 1; count <= MESSAGES_PER_TURN; count++) {
      Message message = queue.poll();
      if (message != null) {
        deliver(message, context);
      } else if (queue.isDrained()) {
        finish();
        return true;
      } else {
        if (flooded) {
          Spin.forNanos(GATHER_NANOS);
        } else if (!queue.hasNew() && trySleep()) {
          return true;
        }
        queue.collect(time.now());
        flooded = queue.hasNew();
      }
      // Often at first, to notice slow messages, and seldom once they have proved quick.
      if (count == nextReading) {
        nextReading += Math.min(count, MESSAGES_PER_CLOCK_READING);
        if (time.now() - start >= TURN_NANOS) {
          break;
        }
      }
    }
    return false;
  }

  /** Gives each message the clean start that a worker gives each chore. */
  private void deliver(Message message, ExecutionContext context) {
    try {
      message.deliver();
    } catch (Throwable failure) {
      owner.scheduler.report(failure);
    }
    context.tidyAfterChore();
    Thread.interrupted();
    ExecutionContext.offerSwitch();
  }

  // Ending.

  @Override
  public List<Runnable> quit() {
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      return end(Ending.SHUTDOWN_NOW);
    }
  }

  @Override
  public List<Runnable> quitSafely() {
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      return end(Ending.CLOSE);
    }
  }

  @Override
  synchronized List<Runnable> drop(Ending ending) {
    if (ending == Ending.SHUTDOWN) {
      return List.of();
    }
    long now = time.now();
    List<Message> doomed = pending(message -> ending != Ending.CLOSE || message.deadline > now);
    List<Runnable> bodies = new ArrayList<>();
    // Last first, so that the consumer cannot run a message after an earlier one was dropped.
    for (Message message : Lists.reverse(doomed)) {
      Runnable body = message.body();
      if (cancel(message)) {
        bodies.add(requireNonNull(body));
      }
    }
    Collections.reverse(bodies);
    if (!bodies.isEmpty()) {
      dropped = new ArrayList<>(dropped);
      dropped.addAll(bodies);
    }
    return bodies;
  }

  @Override
  void finished() {
    StackHeadroom.runUnreserved(() -> termination.complete(allDropped()));
  }

  /** Waits for a drop that is under way, so that the list is whole. */
  private synchronized List<Runnable> allDropped() {
    return List.copyOf(dropped);
  }

  @Override
  public CompletionStage<List<Runnable>> termination() {
    return termination.minimalCompletionStage();
  }

  @Override
  public String toString() {
    return "MessageLoop[" + name + ", " + backlog() + " pending]";
  }
}
