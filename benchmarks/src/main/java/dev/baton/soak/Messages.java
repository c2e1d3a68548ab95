package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Action;
import dev.baton.MessageLoop;
import dev.baton.soak.Ticket.Nesting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** A message loop: one message at a time, in order, and each run, removed or dropped. */
final class Messages {
  private final Play play;
  private final MessageLoop loop;
  private final AtomicBoolean busy = new AtomicBoolean();
  private final List<Ticket> tickets = new ArrayList<>();

  /** Plain, as each message must see what the last wrote. */
  private int lastImmediate;

  /** Not an {@link Errand}, since the loop's termination accounts for those that it drops. */
  private record Message(Errand errand) implements Runnable {
    @Override
    public void run() {
      errand.run();
    }
  }

  private Messages(Play play) {
    this.play = play;
    this.loop = play.scheduler.createLoop("loop");
  }

  static void perform(Play play, Dice dice) throws InterruptedException {
    Messages messages = new Messages(play);
    CompletableFuture<List<Runnable>> end = messages.loop.termination().toCompletableFuture();
    play.round.ledger.lastChecks.add(
        () -> {
          require(end.isDone(), "A loop outlived its scheduler");
          end.join().forEach(dropped -> ((Message) dropped).errand().ticket().drop());
          require(messages.loop.backlog() == 0, "An ended loop has a backlog");
        });
    int count = dice.size(500);
    for (int position = 1; position <= count; position++) {
      messages.post(position, dice);
    }
    switch (dice.between(0, 4)) {
      case 0 -> messages.loop.quit();
      case 1 -> messages.loop.quitSafely();
      case 2 -> Pastimes.any(dice);
      default -> play.awaitSettled(messages.tickets);
    }
  }

  private void post(int position, Dice dice) {
    Ticket ticket = play.issue(play.venue, "message", Nesting.NEVER);
    tickets.add(ticket);
    Duration delay = dice.oneIn(3) ? dice.micros(3_000) : Duration.ZERO;
    long due = System.nanoTime() + delay.toNanos();
    Dice own = dice.split();
    Action body = () -> receive(delay.isZero() ? position : 0, due, own);
    if (!loop.postDelayed(new Message(new Errand(ticket, body)), delay, ticket)) {
      require(play.disturbance.hasFired(), "A loop refused a message");
      ticket.drop();
    } else if (dice.oneIn(20) && loop.remove(ticket) > 0) {
      ticket.drop();
    }
  }

  private void receive(int position, long due, Dice dice) throws InterruptedException {
    require(!busy.getAndSet(true), "Two messages ran at once");
    try {
      require(System.nanoTime() - due >= 0, "A message came early");
      if (position > 0) {
        require(position > lastImmediate, "Messages came out of order");
        lastImmediate = position;
      }
      Pastimes.sometimes(dice);
      if (dice.oneIn(50)) {
        throw play.plant();
      }
    } finally {
      busy.set(false);
    }
  }
}
