package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.TaskGroup;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** A task group that tasks other than its opener fork into and await. */
final class SharedGroups {
  private SharedGroups() {}

  static void perform(Play play, Dice dice) {
    Queue<Ticket> tickets = new ConcurrentLinkedQueue<>();
    try (TaskGroup shared = TaskGroup.open();
        TaskGroup users = TaskGroup.open()) {
      Ticket opener = play.issue("opener's task");
      tickets.add(opener);
      shared.run(() -> opener.run(() -> {}));
      for (int left = dice.size(6); left > 0; left--) {
        Dice own = dice.split();
        // Issued here, because whoever awaits the group may run them.
        List<Ticket> batch =
            Stream.generate(() -> play.issue("shared task")).limit(own.size(30)).toList();
        tickets.addAll(batch);
        users.run(() -> forkAndAwait(play, shared, batch, own));
      }
      shared.await();
      users.await();
      shared.await();
    } catch (RuntimeException failure) {
      tickets.forEach(Ticket::excuse);
      throw failure;
    }
  }

  private static void forkAndAwait(Play play, TaskGroup shared, List<Ticket> batch, Dice dice) {
    for (Ticket ticket : batch) {
      Dice own = dice.split();
      shared.run(() -> ticket.run(() -> Pastimes.sometimes(own)));
    }
    // Another waiter may have ended the round in which a task was dropped, and been told instead.
    shared.await();
    require(
        batch.stream().allMatch(Ticket::hasFinished) || play.disturbance.hasFired(),
        "await returned before a task that was forked earlier");
  }
}
