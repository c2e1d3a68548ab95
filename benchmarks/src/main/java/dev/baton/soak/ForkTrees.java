package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.CancellationSource;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.soak.Ticket.Nesting;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Random trees of task groups and joins. Each node returns the size of its subtree, so a partial
 * result shows. Exceptions are looked for only at the root, so they have to get all the way there.
 */
final class ForkTrees {
  private final Play play;
  private final boolean spreads;

  /** One node in this many fails, cancels or abandons its group; zero for none. */
  private final int mishapOdds;

  private final Queue<Ticket> tickets = new ConcurrentLinkedQueue<>();

  private ForkTrees(Play play, boolean spreads, int mishapOdds) {
    this.play = play;
    this.spreads = spreads;
    this.mishapOdds = mishapOdds;
  }

  static void local(Play play, Dice dice) throws Exception {
    perform(play, dice, /* spreads= */ false);
  }

  static void acrossSchedulers(Play play, Dice dice) throws Exception {
    perform(play, dice, /* spreads= */ true);
  }

  private static void perform(Play play, Dice dice, boolean spreads) throws Exception {
    int size = dice.size(spreads ? 300 : 2_000);
    ForkTrees tree = new ForkTrees(play, spreads, dice.oneIn(3) ? dice.size(size) + 1 : 0);
    try {
      require(tree.node(play.venue, size, dice) == size, "A partial result passed for a whole one");
    } catch (Exception failure) {
      tree.tickets.forEach(Ticket::excuse);
      throw failure;
    } finally {
      require(tree.tickets.stream().noneMatch(Ticket::isRunning), "A task outlived its group");
    }
  }

  private int node(Venue venue, int size, Dice dice) throws Exception {
    Pastimes.sometimes(dice);
    if (isMishap(dice)) {
      throw dice.oneIn(3) ? new ExecutionException(play.plant()) : play.plant();
    }
    if (size <= 1) {
      return size;
    }
    if (spreads && dice.oneIn(10)) {
      return moveOn(size, dice);
    }
    int rest = size - 1;
    int left = dice.between(0, rest);
    return 1
        + switch (dice.between(0, 5)) {
          case 0, 1 ->
              Parallel.join(
                  child(venue, left, dice), child(venue, rest - left, dice), Integer::sum);
          case 2 -> interleaved(child(venue, left, dice), child(venue, rest - left, dice));
          case 3 -> selfFeeding(venue, rest, dice);
          default -> group(venue, rest, dice);
        };
  }

  private boolean isMishap(Dice dice) {
    boolean happens = mishapOdds > 0 && dice.oneIn(mishapOdds);
    if (happens) {
      play.disturbance.fire();
    }
    return happens;
  }

  private Callable<Integer> child(Venue venue, int size, Dice dice) {
    Dice own = dice.split();
    return ticketed(venue, () -> node(venue, size, own));
  }

  private Callable<Integer> ticketed(Venue venue, Callable<Integer> body) {
    Ticket ticket = play.issue(venue, "forked task", Nesting.ALLOWED);
    tickets.add(ticket);
    return () -> ticket.call(body);
  }

  private int moveOn(int size, Dice dice) throws Exception {
    Venue other = play.round.anyRoomyVenue(dice);
    play.dependOn(other);
    try (Scheduler.Attachment unused = other.scheduler.attach()) {
      return dice.oneIn(2)
          ? other.scheduler.invoke(child(other, size, dice))
          : group(other, size, dice);
    }
  }

  /** Forks in several batches, and so uses the group again after an await. */
  private int group(Venue venue, int size, Dice dice) throws InterruptedException {
    int total = 0;
    try (CancellationSource source = new CancellationSource();
        TaskGroup group = dice.oneIn(8) ? TaskGroup.open(source.token()) : TaskGroup.open()) {
      List<Task<Integer>> batch = new ArrayList<>();
      for (int left = size; left > 0; ) {
        int share = dice.size(left);
        left -= share;
        batch.add(group.fork(child(venue, share, dice)));
        Pastimes.sometimes(dice);
        if (isMishap(dice)) {
          switch (dice.between(0, 3)) {
            case 0 -> group.cancel();
            case 1 -> source.cancel();
            case 2 -> group.cancelAfter(dice.micros(500));
            default -> throw play.plant();
          }
        }
        if (left == 0 || dice.oneIn(8)) {
          group.await();
          total += batch.stream().mapToInt(Task::result).sum();
          batch.clear();
        }
      }
    }
    return total;
  }

  /** Awaits a group whose task lies under another group's. */
  private static int interleaved(Callable<Integer> first, Callable<Integer> second) {
    try (TaskGroup older = TaskGroup.open();
        TaskGroup newer = TaskGroup.open()) {
      Task<Integer> buried = older.fork(first);
      Task<Integer> onTop = newer.fork(second);
      older.await();
      newer.await();
      return buried.result() + onTop.result();
    }
  }

  private int selfFeeding(Venue venue, int size, Dice dice) {
    AtomicInteger total = new AtomicInteger();
    try (TaskGroup group = TaskGroup.open()) {
      feed(group, venue, size, total, dice.split());
      group.await();
    }
    return total.get();
  }

  private void feed(TaskGroup group, Venue venue, int size, AtomicInteger total, Dice dice) {
    int share = dice.size(size);
    group.fork(
        ticketed(
            venue,
            () -> {
              if (share < size) {
                feed(group, venue, size - share, total, dice.split());
              }
              return total.addAndGet(node(venue, share, dice));
            }));
  }
}
