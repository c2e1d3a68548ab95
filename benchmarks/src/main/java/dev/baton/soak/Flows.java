package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Channel;
import dev.baton.ChannelClosedException;
import dev.baton.Mapper;
import dev.baton.Pipeline;
import dev.baton.TaskGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Channels and pipelines. */
final class Flows {
  private static final int LONGEST_TIMEOUT_MICROS = 500;

  private Flows() {}

  /** However a play ends, each element that was sent has been received once or is still there. */
  static void throughChannel(Play play, Dice dice) {
    Channel<Integer> channel = Channel.bounded(dice.oneIn(3) ? 0 : dice.size(64));
    AtomicIntegerArray underWay = new AtomicIntegerArray(dice.size(1_000));
    AtomicInteger next = new AtomicInteger();
    int senders = dice.size(4);
    AtomicInteger sending = new AtomicInteger(senders);
    try (TaskGroup group = TaskGroup.open()) {
      for (int left = senders; left > 0; left--) {
        Dice own = dice.split();
        group.run(
            () -> {
              for (int element; (element = next.getAndIncrement()) < underWay.length(); ) {
                while (!offer(channel, element, own)) {}
                underWay.incrementAndGet(element);
                Watchdog.noteProgress();
              }
              if (sending.decrementAndGet() == 0) {
                channel.close();
              }
            });
      }
      for (int left = dice.size(4); left > 0; left--) {
        Dice own = dice.split();
        group.run(() -> untilClosed(() -> poll(channel, own).ifPresent(underWay::decrementAndGet)));
      }
      group.await();
    } finally {
      channel.close();
      untilClosed(() -> underWay.decrementAndGet(channel.tryReceive().orElseThrow()));
      require(
          IntStream.range(0, underWay.length()).allMatch(element -> underWay.get(element) == 0),
          "A channel lost or doubled an element");
    }
  }

  private static boolean offer(Channel<Integer> channel, int element, Dice dice)
      throws InterruptedException {
    return switch (dice.between(0, 3)) {
      case 0 -> channel.send(element, dice.micros(LONGEST_TIMEOUT_MICROS));
      case 1 ->
          Channel.select(
              channel.onSend(element, () -> true),
              Channel.onTimeout(dice.micros(LONGEST_TIMEOUT_MICROS), () -> false));
      default -> {
        channel.send(element);
        yield true;
      }
    };
  }

  private static Optional<Integer> poll(Channel<Integer> channel, Dice dice)
      throws InterruptedException {
    return switch (dice.between(0, 3)) {
      case 0 -> channel.receive(dice.micros(LONGEST_TIMEOUT_MICROS));
      case 1 ->
          Channel.select(
              channel.onReceive(Optional::of),
              Channel.onTimeout(dice.micros(LONGEST_TIMEOUT_MICROS), Optional::<Integer>empty));
      default -> Optional.of(channel.receive());
    };
  }

  private interface Receipt<E extends Exception> {
    void take() throws E;
  }

  private static <E extends Exception> void untilClosed(Receipt<E> receipt) throws E {
    try {
      while (true) {
        receipt.take();
      }
    } catch (ChannelClosedException empty) {
      // That is the end.
    }
  }

  static void throughPipeline(Play play, Dice dice) {
    List<Integer> source = IntStream.range(0, dice.size(3_000)).boxed().toList();
    int slowEvery = Math.max(1, source.size() / dice.size(20));
    int failing = dice.oneIn(5) ? dice.pick(source) : -1;
    int salt = dice.size(1 << 30);
    int width = dice.oneIn(2) ? dice.size(6) : Integer.MAX_VALUE;
    AtomicInteger running = new AtomicInteger();
    Mapper<Integer, Integer> negate =
        item -> {
          try {
            require(running.incrementAndGet() <= width, "A stage exceeded its width");
            if (item % slowEvery == 0) {
              Pastimes.any(new Dice((long) salt + item));
              Watchdog.noteProgress();
            }
            if (item == failing) {
              play.disturbance.fire();
              throw play.plant();
            }
            return -item;
          } finally {
            running.decrementAndGet();
          }
        };
    Pipeline<Integer> items = Pipeline.from(source);
    List<Integer> results = new ArrayList<>();
    try {
      (width == Integer.MAX_VALUE ? items.map(negate) : items.map(width, negate))
          .filter(item -> item % 3 != 0)
          .flatMap(item -> Stream.of(item, -item))
          .batch(dice.size(50), dice.micros(2_000))
          .forEach(results::addAll);
    } finally {
      require(running.get() == 0, "A call outlived its pipeline");
    }
    List<Integer> expected =
        source.stream().filter(item -> item % 3 != 0).flatMap(n -> Stream.of(-n, n)).toList();
    require(failing < 0 && results.equals(expected), "A pipeline's result is wrong");
  }
}
