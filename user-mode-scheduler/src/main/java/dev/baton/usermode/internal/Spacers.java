package dev.baton.usermode.internal;

import dev.baton.resource.threads.KernelInheritance;
import dev.baton.resource.threads.ThreadOrigin;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Padding between carriers, made of short-lived threads.
 *
 * <p>HotSpot gives each platform thread the first free 32 bytes of one table, and writes there at
 * every mount and unmount. Carriers that start one after another so share a cache line, and two of
 * them then switch no faster than one. Spacers hold the places next to the existing carriers while
 * a new one starts. Only speed depends on it.
 */
final class Spacers {
  /** Puts carriers 128 bytes apart. */
  private static final int PER_CARRIER = 3;

  /** Later carriers go unspaced, since each spacer delays a start by the making of a thread. */
  private static final int MOST_CARRIERS = 8;

  private static final long LIFE_NANOS = 20_000_000;

  private static final AtomicInteger ALIVE = new AtomicInteger();

  private Spacers() {}

  /** Call just before starting a carrier, with the number that there are without it. */
  static void startBeside(int carriers) {
    int wanted = carriers > MOST_CARRIERS ? 0 : carriers * PER_CARRIER;
    for (int missing = wanted - ALIVE.get(); missing > 0; missing--) {
      try {
        KernelInheritance.start(ThreadOrigin.SHARED.newThread("baton-spacer", 0, Spacers::hold));
      } catch (OutOfMemoryError refusal) {
        return;
      }
      ALIVE.incrementAndGet();
    }
  }

  private static void hold() {
    LockSupport.parkNanos(LIFE_NANOS);
    ALIVE.decrementAndGet();
  }
}
