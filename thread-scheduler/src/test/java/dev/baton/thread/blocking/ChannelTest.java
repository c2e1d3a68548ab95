package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Cancellation;
import dev.baton.CancellationSource;
import dev.baton.Channel;
import dev.baton.ChannelClosedException;
import dev.baton.Context;
import dev.baton.TaskGroup;
import dev.baton.thread.Fixtures;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChannelTest extends EveryShape {
  private static final int[] CAPACITIES = {0, 1, 100};

  private static List<Integer> upTo(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  @Test
  void holdsExactlyItsCapacityAcrossSegments() {
    Channel<Integer> channel = Channel.bounded(150);
    for (int round = 0; round < 3; round++) {
      upTo(150).forEach(element -> assertThat(channel.trySend(element)).isTrue());
      assertThat(channel.trySend(-1)).isFalse();
      upTo(150).forEach(element -> assertThat(channel.tryReceive()).contains(element));
      assertThat(channel.tryReceive()).isEmpty();
    }
    assertThat(Channel.bounded(Integer.MAX_VALUE).trySend("takes no memory")).isTrue();
  }

  @Test
  void refusesBadArguments() {
    Channel<String> channel = Channel.bounded(1);
    assertThatIllegalArgumentException().isThrownBy(() -> Channel.bounded(-1));
    assertThatNullPointerException().isThrownBy(() -> channel.send(null));
    Channel.Case<Integer> timeout = Channel.onTimeout(NEVER, () -> 0);
    assertThatIllegalArgumentException().isThrownBy(() -> Channel.select(timeout));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Channel.select(channel.onReceive(String::length), timeout, timeout));
  }

  @Test
  void aRendezvousNeedsAPartnerThatWaits() throws Exception {
    Channel<String> channel = Channel.bounded(0);
    assertThat(channel.trySend("alone")).isFalse();
    assertThat(channel.send("alone", BRIEF)).isFalse();
    assertThat(channel.receive(BRIEF)).isEmpty();

    Future<String> receiver = scheduler.submit(() -> channel.receive());
    eventually(() -> channel.trySend("met"));
    assertThat(receiver.get()).isEqualTo("met");

    Future<?> sender = start(() -> channel.send("waited"));
    eventually(() -> channel.tryReceive().isPresent());
    sender.get();
  }

  @Test
  void everyElementArrivesOnceAndInItsSendersOrder() throws Exception {
    for (int capacity : CAPACITIES) {
      Channel<Integer> channel = Channel.bounded(capacity);
      List<Future<?>> senders = new ArrayList<>();
      List<Future<List<Integer>>> receivers = new ArrayList<>();
      for (int sender : upTo(3)) {
        senders.add(
            start(
                () -> {
                  for (int count = 0; count < 200; count++) {
                    channel.send(3 * count + sender);
                  }
                }));
        receivers.add(scheduler.submit(() -> drain(channel)));
      }
      awaitAll(senders);
      channel.close();

      List<Integer> all = new ArrayList<>();
      for (Future<List<Integer>> receiver : receivers) {
        List<Integer> received = receiver.get();
        assertThat(received.stream().filter(element -> element % 3 == 0)).isSorted();
        all.addAll(received);
      }
      assertThat(all.stream().sorted().toList()).isEqualTo(upTo(600));
    }
  }

  private static <T> List<T> drain(Channel<T> channel) {
    List<T> received = new ArrayList<>();
    channel.forEach(received::add);
    return received;
  }

  @Test
  void timeoutsAndCancellationsLoseAndDoubleNothing() throws Exception {
    for (int capacity : new int[] {0, 1}) {
      Channel<Integer> channel = Channel.bounded(capacity);
      Queue<Integer> received = new ConcurrentLinkedQueue<>();
      Future<?> sender =
          start(
              () -> {
                for (int next = 0; next < 200; ) {
                  next += channel.send(next, Duration.ofNanos(20_000)) ? 1 : 0;
                }
                channel.close();
              });
      while (!sender.isDone()) {
        try (TaskGroup group = openGroup()) {
          int before = received.size();
          group.run(() -> channel.forEach(received::add));
          while (received.size() < before + 5 && !sender.isDone()) {
            Context.yieldNow();
          }
          group.cancel();
          group.awaitStatus();
        }
      }
      channel.forEach(received::add);
      assertThat(List.copyOf(received)).isEqualTo(upTo(200));
    }
  }

  @Test
  void closingLeavesTheElementsAndRefusesWaitingSenders() throws Exception {
    Channel<String> channel = Channel.bounded(1);
    channel.send("kept");
    Sleeper sender = Sleeper.on(scheduler, () -> channel.send("refused"));
    channel.close();
    channel.close(new IOException("too late"));

    assertThat(sender.ending()).isInstanceOf(ChannelClosedException.class).hasNoCause();
    assertThat(channel.isClosed()).isTrue();
    assertThat(drain(channel)).containsExactly("kept");
    assertThatThrownBy(channel::receive).isInstanceOf(ChannelClosedException.class);
    assertThatThrownBy(channel::tryReceive).isInstanceOf(ChannelClosedException.class);
    assertThatThrownBy(() -> channel.trySend("")).isInstanceOf(ChannelClosedException.class);
  }

  @Test
  void anErrorReachesEveryReceiverAndSender() {
    for (int capacity : CAPACITIES) {
      Channel<String> channel = Channel.bounded(capacity);
      Sleeper task = Sleeper.on(scheduler, channel::receive);
      Sleeper outsider = Sleeper.outside(() -> drain(channel));
      IOException error = new IOException("broken");
      channel.close(error);

      assertThat(task.ending()).isInstanceOf(CompletionException.class).cause().isSameAs(error);
      assertThat(outsider.ending()).cause().isSameAs(error);
      assertThatThrownBy(() -> channel.send(""))
          .isInstanceOf(ChannelClosedException.class)
          .cause()
          .isSameAs(error);
    }
  }

  @Test
  void anInterruptEndsAWaitAndMovesNothing() {
    Channel<String> channel = Channel.bounded(0);
    Sleeper sender = Sleeper.on(scheduler, () -> channel.send("withdrawn"));
    sender.interrupt();
    assertThat(sender.ending()).isInstanceOf(InterruptedException.class);
    assertThat(channel.tryReceive()).isEmpty();

    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> drain(channel)).isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aCancelledTaskStopsEvenIfItNeedNotWait() throws Exception {
    Channel<String> channel = Channel.bounded(1);
    channel.send("stays");
    CancellationSource source = new CancellationSource();
    source.cancel();
    onWorker(
        () ->
            assertThatThrownBy(() -> Cancellation.under(source.token(), () -> channel.receive()))
                .isInstanceOf(CancellationException.class));
    assertThat(channel.tryReceive()).contains("stays");
  }

  @Test
  void stoppingTheSchedulerEndsAWait() {
    Sleeper receiver = Sleeper.on(scheduler, Channel.bounded(1)::receive);
    scheduler.shutdownNow();
    assertThat(receiver.ending())
        .isInstanceOfAny(InterruptedException.class, CancellationException.class);
  }

  @Test
  void aBusyPairLeavesRoomForOtherTasks() throws Exception {
    Channel<String> channel = Channel.bounded(64);
    AtomicInteger received = new AtomicInteger();
    Future<?> sender =
        start(
            () -> {
              while (true) {
                channel.send("more");
              }
            });
    Future<?> receiver = start(() -> channel.forEach(element -> received.incrementAndGet()));
    eventually(() -> received.get() > 1_000);
    onWorker(channel::close);
    receiver.get();
    assertThatThrownBy(sender::get).hasCauseInstanceOf(ChannelClosedException.class);
  }

  @Test
  void aDumpNamesTheChannels() throws Exception {
    Channel<String> in = Channel.bounded(3);
    Channel<String> out = Channel.bounded(0);
    Future<?> select =
        start(() -> Channel.select(in.onReceive(String::length), out.onSend("", () -> 0)));
    String wait = "waits for an element of " + in + " or room in " + out;
    eventually(() -> scheduler.dump().contains(wait));
    in.send("ends it");
    select.get();
  }

  @Test
  void keepsNoElementThatWasReceived() throws Exception {
    Channel<Object> channel = Channel.bounded(4);
    channel.send(new Object());
    Fixtures.awaitCollection(new WeakReference<>(channel.receive()));
    assertThat(channel.tryReceive()).isEmpty();
  }

  // Selecting.

  @Test
  void aSelectCarriesOutOnlyTheFirstReadyCase() throws Exception {
    Channel<String> empty = Channel.bounded(1);
    Channel<String> full = Channel.bounded(1);
    full.send("element");
    String chosen =
        Channel.select(
            empty.onReceive(element -> "empty"),
            full.onSend("more", () -> "full"),
            full.onReceive(element -> element),
            empty.onSend("unsent", () -> "sent"));
    assertThat(chosen).isEqualTo("element");
    assertThat(empty.tryReceive()).isEmpty();
  }

  @Test
  void aSelectTimesOutAndDoesNotMeetItself() throws Exception {
    Channel<String> channel = Channel.bounded(0);
    for (Duration timeout : List.of(Duration.ZERO, BRIEF)) {
      String chosen =
          Channel.select(
              channel.onSend("own", () -> "sent"),
              channel.onReceive(element -> element),
              Channel.onTimeout(timeout, () -> "timeout"));
      assertThat(chosen).isEqualTo("timeout");
    }
    assertThat(channel.tryReceive()).isEmpty();
  }

  @Test
  void selectsOnBothSidesMoveEachElementOnce() throws Exception {
    for (int capacity : CAPACITIES) {
      Channel<Integer> left = Channel.bounded(capacity);
      Channel<Integer> right = Channel.bounded(0);
      Future<?> sender =
          start(
              () -> {
                for (int element : upTo(200)) {
                  Channel.select(left.onSend(element, () -> 0), right.onSend(element, () -> 0));
                }
                left.close();
                right.close();
              });
      List<Integer> received = new ArrayList<>();
      List<Channel.Case<Boolean>> either =
          List.of(right.onReceive(received::add), left.onReceive(received::add));
      assertThatThrownBy(
              () -> {
                while (true) {
                  Channel.select(either);
                }
              })
          .isInstanceOf(ChannelClosedException.class);
      sender.get();
      assertThat(received.stream().sorted().toList()).isEqualTo(upTo(200));
    }
  }

  @Test
  void aSelectTellsOfClosesAndOfItsHandlersFailures() throws Exception {
    Channel<String> closed = Channel.bounded(1);
    Channel<String> failed = Channel.bounded(1);
    RuntimeException error = new IllegalStateException("broken");
    closed.close();
    failed.close(error);

    String chosen = Channel.select(closed.onReceive(element -> element, () -> "closed"));
    assertThat(chosen).isEqualTo("closed");
    assertThatThrownBy(() -> Channel.select(failed.onReceive(element -> 0, () -> 1)))
        .isSameAs(error);
    assertThatThrownBy(() -> Channel.select(closed.onSend("", () -> 0)))
        .isInstanceOf(ChannelClosedException.class);
    Channel.Case<Integer> throwing =
        Channel.bounded(1)
            .onSend(
                "",
                () -> {
                  throw new IOException();
                });
    assertThatThrownBy(() -> Channel.select(throwing)).hasCauseInstanceOf(IOException.class);
  }
}
