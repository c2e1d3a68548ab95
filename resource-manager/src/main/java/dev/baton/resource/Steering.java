package dev.baton.resource;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a thread's mask for the moment of its waking. Linux tends to wake a thread on its waker's
 * CPU, where the two then take turns beside an idle one. In a hand-over it is the other way round:
 * the waker's CPU is about to fall idle, and Linux may choose a busy one.
 */
final class Steering implements ThreadBinding {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Detour(long[] usual, long[] narrowed) {}

  private final ResourceManager manager;
  private final AtomicReference<@Nullable Detour> detour = new AtomicReference<>();

  /** The kernel's id of the thread; 0 until it has run with JNA loaded. */
  private volatile int thread;

  /** Whether the waker is about to sleep, and leaves its CPU to this thread. */
  private volatile boolean succeeding;

  Steering(ResourceManager manager) {
    this.manager = manager;
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // The yield is a hint, and nothing depends on it.
  public void bind(VirtualProcessor processor) {
    if (thread == 0 && NativeAccess.maySteer()) {
      thread = SystemCalls.threadId();
    }
    Detour taken = detour.get();
    if (taken != null) {
      undo(taken);
    }
    if (succeeding) {
      succeeding = false;
      // It may have displaced its predecessor, which would wait a whole time slice to fall asleep.
      Thread.yield();
    }
  }

  private void undo(Detour taken) {
    long[] current = SystemCalls.affinity(SystemCalls.SELF);
    // A CPU outside the narrowed mask means that someone else has set a mask since, which stands.
    if (current == null || isWithin(current, taken.narrowed())) {
      SystemCalls.setAffinity(
          SystemCalls.SELF, Affinity.widened(taken.usual(), manager.lastBudget()));
    }
    detour.set(null);
  }

  @Override
  public void steer(VirtualProcessor processor) {
    succeeding = processor.isHandedOver();
    int sleeper = thread;
    if (sleeper == 0) {
      NativeAccess.loadInBackground();
      return;
    }
    long[] usual = detour.get() == null ? SystemCalls.affinity(sleeper) : null;
    if (usual == null) {
      return;
    }
    long[] node = processor.nodeMask();
    long[] narrowed = new long[usual.length];
    int waker = SystemCalls.currentCpu();
    long any = 0;
    for (int word = 0; word < Math.min(usual.length, node.length); word++) {
      long wakerBit = waker / Long.SIZE == word ? 1L << waker : 0;
      narrowed[word] = usual[word] & node[word] & (succeeding ? wakerBit : ~wakerBit);
      any |= narrowed[word];
    }
    if (any != 0) {
      // Recorded first, so that an error between the two steps cannot leave the thread narrowed.
      detour.set(new Detour(usual, narrowed));
      SystemCalls.setAffinity(sleeper, narrowed);
    }
  }

  private static boolean isWithin(long[] inner, long[] outer) {
    for (int word = 0; word < inner.length; word++) {
      if ((inner[word] & ~outer[word]) != 0) {
        return false;
      }
    }
    return true;
  }
}
