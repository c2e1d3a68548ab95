package dev.baton.channel;

import static dev.baton.verification.Explorer.require;

import dev.baton.Cancellation;
import dev.baton.CancellationSource;
import dev.baton.Channel;
import dev.baton.ChannelClosedException;
import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Race;
import dev.baton.verification.Role;
import dev.baton.verification.Signal;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.CancellationException;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * A channel's buffer, and its waits against deliveries, cancellations and closes. A timeout and an
 * interrupt withdraw a wait just as a cancellation does.
 */
@ModelCheck
class ChannelModelTest {
  /** None may wake another thread, since Lincheck sees no notification inside a single step. */
  private static final String[] PROVEN_ELSEWHERE = {
    "dev.baton.cancel.CancellationTree#follow",
    "dev.baton.cancel.CancellationTree#isCancelled",
    "dev.baton.cancel.CancellationTree#unlink",
    "dev.baton.cancel.CancellationTree#watch",
    "dev.baton.CancellationToken",
    "dev.baton.waiting.Failures"
  };

  /** Leaves a check to runs with a greater effort, to keep the quick set quick. */
  @Retention(RetentionPolicy.RUNTIME)
  @EnabledIfSystemProperty(named = "baton.effort", matches = "(?!1$)\\d+")
  private @interface LongSetOnly {}

  private static void check(Class<? extends Race> race) {
    Explorer.checkRace(race, 50, PROVEN_ELSEWHERE);
  }

  private static Channel<Integer> channel(int capacity) {
    return new BoundedChannel<>(capacity, /* segmentLength= */ 1);
  }

  @LongSetOnly
  @Test
  void buffer() {
    Explorer.checkStructure(Operations.class, 2);
  }

  public static class Operations {
    private final Buffer buffer = new Buffer(2, /* segmentLength= */ 1);

    @Operation
    public String offer(int element) {
      return buffer.offer(element).name();
    }

    @Operation
    public Object poll() {
      return buffer.poll();
    }
  }

  @LongSetOnly
  @Test
  void receiverAgainstReceiver() {
    check(ReceiverAgainstReceiver.class);
  }

  public static class ReceiverAgainstReceiver extends Race {
    private final Channel<Integer> channel = channel(2);
    private int first;
    private int second;

    public ReceiverAgainstReceiver() {
      channel.trySend(1);
      channel.trySend(2);
    }

    @Role
    public void first() {
      first = channel.tryReceive().orElse(0);
    }

    @Role
    public void second() {
      second = channel.tryReceive().orElse(0);
    }

    @Validate
    public void eachHasOne() {
      require(first + second == 3, "each element is received once");
    }
  }

  @Test
  void sleepAgainstBuffer() {
    check(SleepAgainstBuffer.class);
  }

  /** Each side has to sleep for the other. */
  public static class SleepAgainstBuffer extends Race {
    private final Channel<Integer> channel = channel(1);

    @Role
    public void sender() throws InterruptedException {
      channel.send(1);
      channel.send(2);
    }

    @Role
    public void receiver() throws InterruptedException {
      require(channel.receive() == 1 && channel.receive() == 2, "elements keep their order");
    }
  }

  /** A wait that is cancelled while its partner arrives. */
  public abstract static class Cancelled extends Race {
    final CancellationSource source = new CancellationSource();

    /** Returns zero if the wait was cancelled. */
    final int receiveUnlessCancelled(Channel<Integer> channel) throws InterruptedException {
      try {
        return Cancellation.under(source.token(), () -> channel.receive());
      } catch (CancellationException cancelled) {
        return 0;
      }
    }
  }

  @Test
  void cancelAgainstHandOver() {
    check(CancelAgainstHandOver.class);
  }

  public static class CancelAgainstHandOver extends Cancelled {
    private final Channel<Integer> channel = channel(0);
    private final Signal ready = new Signal();
    private boolean sent;
    private int received;

    @Role
    public void receiver() throws InterruptedException {
      ready.give();
      received = receiveUnlessCancelled(channel);
    }

    @Role
    public void sender() {
      ready.take();
      source.cancel();
      sent = channel.trySend(1);
    }

    @Validate
    public void bothAgree() {
      require(sent == (received == 1), "an element is received if and only if it was sent");
    }
  }

  @LongSetOnly
  @Test
  void cancelAgainstWakeUp() {
    check(CancelAgainstWakeUp.class);
  }

  /** A cancelled receiver must not use up the wake-up that the other needs. */
  public static class CancelAgainstWakeUp extends Cancelled {
    private final Channel<Integer> channel = channel(2);
    private final Signal firstReady = new Signal();
    private final Signal secondReady = new Signal();

    @Role
    public void cancelled() throws InterruptedException {
      firstReady.give();
      if (receiveUnlessCancelled(channel) == 1) {
        channel.send(2);
      }
    }

    @Role
    public void other() throws InterruptedException {
      firstReady.take();
      secondReady.give();
      channel.receive();
    }

    @Role
    public void sender() {
      secondReady.take();
      source.cancel();
      channel.trySend(1);
    }
  }

  @LongSetOnly
  @Test
  void selectAgainstSelect() {
    check(SelectAgainstSelect.class);
  }

  public static class SelectAgainstSelect extends Race {
    private final Channel<Integer> left = channel(0);
    private final Channel<Integer> right = channel(0);
    private int sent;
    private int received;

    @Role
    public void sender() throws InterruptedException {
      sent = Channel.select(left.onSend(1, () -> 1), right.onSend(2, () -> 2));
    }

    @Role
    public void receiver() throws InterruptedException {
      received = Channel.select(right.onReceive(two -> two), left.onReceive(one -> one));
    }

    @Validate
    public void bothAgree() {
      require(sent == received, "both sides choose the same channel");
    }
  }

  @LongSetOnly
  @Test
  void closeAgainstRendezvous() {
    check(CloseAgainstRendezvous.class);
  }

  public static class CloseAgainstRendezvous extends Race {
    private final Channel<Integer> channel = channel(0);

    @Role
    public void receiver() {
      require(!channel.iterator().hasNext(), "nothing is received");
    }

    @Role
    public void closer() {
      channel.close();
    }
  }

  @LongSetOnly
  @Test
  void closeAgainstSend() {
    check(CloseAgainstSend.class);
  }

  public static class CloseAgainstSend extends Race {
    private final Channel<Integer> channel = channel(1);
    private int sent;
    private int received;

    @Role
    public void sender() throws InterruptedException {
      try {
        for (; sent < 2; sent++) {
          channel.send(sent);
        }
      } catch (ChannelClosedException refused) {
        // It has counted those that went in.
      }
    }

    @Role
    public void closer() {
      channel.close();
      for (int unused : channel) {
        received++;
      }
    }

    @Validate
    public void bothAgree() {
      require(sent == received, "every element that was sent comes before the end");
    }
  }
}
