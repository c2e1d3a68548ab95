package dev.baton.verification;

import dev.baton.waiting.StrictParker;

/** A few threads, each playing one {@link Role}. Lincheck makes an instance per interleaving. */
public abstract class Race {
  /** Runs on each role's thread, before the role. */
  public void enter() {
    StrictParker.adoptCurrentThread();
  }

  /** Runs on each role's thread, after the role. */
  public void leave() throws InterruptedException {}
}
