package dev.baton.thread;

import dev.baton.Action;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts how many tasks are in some stretch of code at once. */
public final class Gauge {
  private final AtomicInteger now = new AtomicInteger();
  private final AtomicInteger peak = new AtomicInteger();

  public void during(Action body) throws Exception {
    peak.accumulateAndGet(now.incrementAndGet(), Math::max);
    try {
      body.run();
    } finally {
      now.decrementAndGet();
    }
  }

  /** Returns a task that counts while it runs a body. */
  public Callable<Boolean> task(Action body) {
    return () -> {
      during(body);
      return true;
    };
  }

  public int now() {
    return now.get();
  }

  public int peak() {
    return peak.get();
  }
}
