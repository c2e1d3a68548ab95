package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.TaskGroup;
import dev.baton.TaskSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Task sets, and task groups with a limit. */
final class FanOuts {
  private FanOuts() {}

  static void underLimit(Play play, Dice dice) {
    int limit = dice.size(8);
    AtomicInteger running = new AtomicInteger();
    List<Ticket> tickets = issue(play, dice);
    try (TaskGroup group = TaskGroup.open(limit)) {
      for (Ticket ticket : tickets) {
        Dice own = dice.split();
        group.run(() -> ticket.run(() -> Pastimes.withinLimit(running, limit, own)));
      }
      group.await();
      require(tickets.stream().allMatch(Ticket::hasFinished), "await returned before a task");
    } finally {
      settle(tickets);
    }
  }

  static void inSet(Play play, Dice dice) throws InterruptedException {
    List<Ticket> tickets = issue(play, dice);
    try (TaskSet<Ticket> set = TaskSet.open()) {
      for (Ticket ticket : tickets) {
        Dice own = dice.split();
        set.fork(
            () -> {
              ticket.run(() -> Pastimes.sometimes(own));
              return ticket;
            });
      }
      if (dice.oneIn(2)) {
        require(set.awaitFirstSuccess().hasFinished(), "The first success had not finished");
      } else {
        Set<Ticket> awaited = new HashSet<>(tickets);
        while (set.hasNext()) {
          require(awaited.remove(set.awaitNext().result()), "A set gave an outcome twice");
        }
        require(awaited.isEmpty(), "A set left an outcome out");
      }
    } finally {
      settle(tickets);
    }
  }

  private static List<Ticket> issue(Play play, Dice dice) {
    return Stream.generate(() -> play.issue("fanned-out task")).limit(dice.size(200)).toList();
  }

  /** A wait that ended early has reported the tasks that did not run. */
  private static void settle(List<Ticket> tickets) {
    require(tickets.stream().noneMatch(Ticket::isRunning), "A task outlived its group or set");
    tickets.forEach(Ticket::excuse);
  }
}
