package dev.baton.soak;

import dev.baton.Action;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Everything that one round has to account for. */
final class Ledger {
  final Queue<Ticket> tickets = new ConcurrentLinkedQueue<>();
  final Queue<Planted> failures = new ConcurrentLinkedQueue<>();

  /** Checks that can be made only when nothing runs any more. They may settle tickets. */
  final Queue<Action> lastChecks = new ConcurrentLinkedQueue<>();

  /** Call once every scheduler has terminated. */
  void audit() throws Exception {
    for (Action check : lastChecks) {
      check.run();
    }
    for (Ticket ticket : tickets) {
      if (ticket.isRunning()) {
        throw Verdict.breach("Outlived its scheduler: " + ticket, null);
      }
      if (!ticket.isSettled() && ticket.venue.unnamedDrops.decrementAndGet() < 0) {
        throw Verdict.breach("Neither run nor reported as cancelled: " + ticket, null);
      }
    }
    for (Planted failure : failures) {
      if (!failure.seen) {
        throw Verdict.breach("An exception was lost", failure);
      }
    }
  }
}
