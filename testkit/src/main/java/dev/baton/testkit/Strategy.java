package dev.baton.testkit;

import com.google.common.hash.Hashing;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the next actor, from a seed alone.
 *
 * <p>Three seeds in four follow PCT (Burckhardt and others, 2010): each actor gets a random
 * priority, the highest runs, and at a few random steps the running one drops to the bottom. So one
 * task can get far ahead of another, which a coin toss at every step almost never allows. PCT needs
 * the length of the run, which nobody knows, so each seed guesses one. The fourth seed draws the
 * running actor's priority afresh at every step, which finds faults that need many switches.
 */
final class Strategy {
  private static final int MOST_DROPS = 3;

  /** The guesses are the powers of two from 4 to 2,048. */
  private static final int GUESSES = 10;

  /**
   * After this many choices the longest-waiting actor goes first, so that a busy wait for it ends.
   */
  private static final int FAIRNESS_PERIOD = 1_000;

  /** Its algorithm is part of its specification, and so the same on every JDK. */
  private final Random random;

  private final boolean redraws;
  private final Set<Long> drops = new HashSet<>();
  private final NavigableSet<Actor> byPriority =
      new TreeSet<>(
          Comparator.<Actor>comparingDouble(actor -> -actor.priority)
              .thenComparing(actor -> actor.kind)
              .thenComparingLong(actor -> actor.number));
  private final Set<Actor> byArrival = new LinkedHashSet<>();

  /** The steps at which a running actor could have been paused for another. */
  private long offers;

  private long choices;
  private double lowest = 0;
  private double highest = 1;

  Strategy(long seed) {
    // Neighbouring seeds would begin with nearly the same numbers.
    random = new Random(Hashing.murmur3_128().hashLong(seed).asLong());
    redraws = random.nextInt(4) == 0;
    int length = 4 << random.nextInt(GUESSES);
    for (int drop = random.nextInt(MOST_DROPS); drop >= 0; drop--) {
      drops.add(1L + random.nextInt(length));
    }
  }

  void drawPriority(Actor actor) {
    actor.priority = random.nextDouble();
  }

  void add(Actor ready) {
    byPriority.add(ready);
    byArrival.add(ready);
  }

  void remove(Actor ready) {
    byPriority.remove(ready);
    byArrival.remove(ready);
  }

  /** Whether a ready actor should run in place of one that could go on. */
  boolean prefersOtherTo(Actor running, boolean yields) {
    if (byPriority.isEmpty()) {
      return false;
    }
    countChoice();
    if (drops.contains(++offers) || (yields && random.nextBoolean())) {
      running.priority = --lowest;
    } else if (redraws) {
      drawPriority(running);
    }
    return byPriority.first().priority > running.priority;
  }

  /** Takes the actor to run next; null if none is ready. */
  @Nullable Actor poll() {
    if (byPriority.size() > 1) {
      countChoice();
    }
    Actor first = byPriority.pollFirst();
    byArrival.remove(first);
    return first;
  }

  private void countChoice() {
    if (++choices % FAIRNESS_PERIOD == 0) {
      Actor oldest = byArrival.iterator().next();
      remove(oldest);
      oldest.priority = ++highest;
      add(oldest);
    }
  }
}
