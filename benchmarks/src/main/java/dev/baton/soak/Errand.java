package dev.baton.soak;

import dev.baton.Action;

/** A task without a future. Its planted exception goes to the scheduler's handler. */
record Errand(Ticket ticket, Action body) implements Runnable {
  @Override
  public void run() {
    try {
      ticket.run(body);
    } catch (Planted planted) {
      throw planted;
    } catch (Throwable failure) {
      ticket.play.explain(failure);
    }
  }
}
