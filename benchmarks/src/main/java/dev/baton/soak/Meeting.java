package dev.baton.soak;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.Context;
import dev.baton.ElementAction;
import dev.baton.Event;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One task's wait for another, of any sort. Cancellation has to end the runtime's own waits. It
 * cannot end the JDK's, so a disturbance of the play releases those.
 */
final class Meeting implements Closeable {
  private final Action waiting;
  private final Action releasing;
  private final Closeable cleanUp;

  private Meeting(Action waiting, Action releasing, Closeable cleanUp) {
    this.waiting = waiting;
    this.releasing = releasing;
    this.cleanUp = cleanUp;
  }

  private Meeting(Action waiting, Action releasing) {
    this(waiting, releasing, () -> {});
  }

  static Meeting any(Play play, Dice dice) throws IOException {
    if (dice.oneIn(2)) {
      return cooperative(play, dice);
    }
    Meeting foreign = foreign(play, dice);
    return switch (dice.between(0, 3)) {
      case 0 -> foreign.within(wait -> Context.blocking(wait::run));
      case 1 -> foreign.within(wait -> Cancellation.interruptibly(wait::run));
      default -> foreign;
    };
  }

  private Meeting within(ElementAction<Action> wrapper) {
    return new Meeting(() -> wrapper.run(waiting), releasing, cleanUp);
  }

  private static Meeting cooperative(Play play, Dice dice) {
    Event event = new Event();
    Event other = new Event();
    return switch (dice.between(0, 5)) {
      case 0 ->
          new Meeting(
              () -> Verdict.require(event.await(Duration.ofHours(1)), "An hour passed"),
              event::set);
      case 1 ->
          new Meeting(
              () -> Verdict.require(Event.awaitAny(other, event) == 1, "The wrong event"),
              event::set);
      case 2 ->
          new Meeting(
              () -> Event.awaitAll(other, event),
              () -> {
                event.set();
                other.set();
              });
      case 3 -> blockAndUnblock(play);
      case 4 ->
          new Meeting(
              () -> {
                while (!event.isSet()) {
                  Cancellation.check();
                  Context.sleep(Duration.ZERO); // Only yields.
                }
              },
              event::set);
      default -> new Meeting(event::await, event::set);
    };
  }

  /** Whichever side comes second knows that the other has been there. */
  private static Meeting blockAndUnblock(Play play) {
    AtomicReference<@Nullable Object> first = new AtomicReference<>();
    return new Meeting(
        () -> {
          if (first.compareAndSet(null, Context.current())) {
            Context.block();
          }
        },
        () -> {
          try {
            if (first.getAndSet("released") instanceof Context waiter) {
              waiter.unblock();
            }
          } catch (IllegalStateException waiterHasLeft) {
            Verdict.require(play.disturbance.hasFired(), "A blocked context refused its unblock");
          }
        });
  }

  private static Meeting foreign(Play play, Dice dice) throws IOException {
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    play.disturbance.then(() -> released.complete(true));
    Action release = () -> released.complete(true);
    switch (dice.between(0, 3)) {
      case 0 -> {
        return new Meeting(released::join, release);
      }
      case 1 -> {
        CountDownLatch latch = new CountDownLatch(1);
        whenDone(released, latch::countDown);
        return new Meeting(latch::await, release);
      }
      case 2 -> {
        Object monitor = new Object();
        whenDone(released, () -> notifyOn(monitor));
        return new Meeting(() -> waitOn(monitor, released), release);
      }
      default -> {
        Pipe pipe = Pipe.open(); // The JVM calls a thread that reads it runnable.
        whenDone(released, pipe.sink()::close);
        return new Meeting(
            () -> pipe.source().read(ByteBuffer.allocate(1)),
            release,
            () -> {
              pipe.sink().close();
              pipe.source().close();
            });
      }
    }
  }

  private static void whenDone(CompletableFuture<Boolean> released, Action reaction) {
    CompletableFuture<Void> unused =
        released.thenRun(
            () -> {
              try {
                reaction.run();
              } catch (Exception failure) {
                Verdict.breach("A meeting could not be released", failure);
              }
            });
  }

  private static void waitOn(Object monitor, Future<?> released) throws InterruptedException {
    synchronized (monitor) {
      while (!released.isDone()) {
        monitor.wait();
      }
    }
  }

  private static void notifyOn(Object monitor) {
    synchronized (monitor) {
      monitor.notifyAll();
    }
  }

  void await() throws Exception {
    waiting.run();
  }

  void release() throws Exception {
    releasing.run();
  }

  @Override
  public void close() throws IOException {
    cleanUp.close();
  }
}
