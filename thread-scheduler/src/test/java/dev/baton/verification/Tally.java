package dev.baton.verification;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes chores, and checks afterwards that each has run exactly once. */
public final class Tally {
  private final List<Chore> chores = new ArrayList<>();

  /** Only one thread at a time may make chores. */
  public Runnable chore() {
    Chore chore = new Chore();
    chores.add(chore);
    return chore;
  }

  /** Runs a chore, unless a queue had none to give. */
  public static void run(Runnable chore) {
    if (chore != null) {
      chore.run();
    }
  }

  public void requireEachRanOnce() {
    for (int i = 0; i < chores.size(); i++) {
      int runs = chores.get(i).runs.get();
      Explorer.require(runs == 1, "chore " + i + " runs once, not " + runs + " times");
    }
  }

  private static final class Chore implements Runnable {
    final AtomicInteger runs = new AtomicInteger();

    @Override
    public void run() {
      runs.incrementAndGet();
    }
  }
}
