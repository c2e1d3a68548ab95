package dev.baton.soak;

import java.util.ArrayList;
import java.util.List;

/** Something that happens once. When {@link #fire} returns, every reaction so far has run. */
final class Trigger {
  private final List<Runnable> reactions = new ArrayList<>();
  private volatile boolean fired;

  boolean hasFired() {
    return fired;
  }

  synchronized void fire() {
    fired = true;
    reactions.forEach(Runnable::run);
    reactions.clear();
  }

  synchronized void then(Runnable reaction) {
    if (fired) {
      reaction.run();
    } else {
      reactions.add(reaction);
    }
  }
}
