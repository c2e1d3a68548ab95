package dev.baton.verification;

/**
 * A permit to wait for. Lincheck lets every park return at once, which hides a lost wake-up; a wait
 * on a monitor it ends only for a notification, and reports as a hang otherwise.
 */
public final class Signal {
  private boolean given;

  public synchronized void give() {
    given = true;
    notifyAll();
  }

  /** Waits for the permit and uses it up. As with a park, an interrupt ends the wait too. */
  public synchronized void take() {
    try {
      while (!given) {
        wait();
      }
      given = false;
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
    }
  }
}
