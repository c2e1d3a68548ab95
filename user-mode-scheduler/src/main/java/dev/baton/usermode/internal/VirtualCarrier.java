package dev.baton.usermode.internal;

import dev.baton.groups.RunnableContext;
import dev.baton.thread.Carrier;
import dev.baton.thread.Worker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Mounts virtual threads on one worker, and keeps a few spare contexts for it. */
final class VirtualCarrier extends Carrier {
  static final int MOST_SPARES = 128;

  /** Work that a context found and cannot run on its own stack. */
  @Nullable Runnable handedBack;

  private final VirtualCarriage carriage;
  private final Deque<PooledThread> spares = new ArrayDeque<>(MOST_SPARES);

  VirtualCarrier(VirtualCarriage carriage, Worker worker) {
    super(carriage, worker);
    this.carriage = carriage;
  }

  /** Whether a queue's entry stands for a thread, and not for a chore. */
  static boolean needsMount(Runnable entry) {
    return entry instanceof RunnableContext || contentOf(entry) instanceof ProgramThread;
  }

  @Override
  protected void carry(Runnable first) {
    try {
      for (Runnable entry = first; entry != null; ) {
        Passenger passenger = passengerFor(entry);
        boolean yielded = passenger.mount(this);
        entry = handedBack;
        handedBack = null;
        if (yielded && entry == null) {
          entry = yieldTo(new RunnableContext(passenger, passenger.group));
        } else if (yielded) {
          carriage.resume(new RunnableContext(passenger, passenger.group));
        }
        if (entry == null) {
          entry = next();
        }
      }
    } finally {
      stopCountingSpares();
    }
  }

  /** Left until the work runs out, as that count is one word that every carrier writes. */
  private void stopCountingSpares() {
    Iterator<PooledThread> newestFirst = spares.descendingIterator();
    while (newestFirst.hasNext() && newestFirst.next().stopCounting()) {}
  }

  private Passenger passengerFor(Runnable entry) {
    if (entry instanceof RunnableContext runnable) {
      return (Passenger) runnable.context();
    }
    if (contentOf(entry) instanceof ProgramThread thread) {
      noteStart(entry);
      return thread;
    }
    PooledThread pooled = spares.pollLast();
    if (pooled == null) {
      try {
        pooled = PooledThread.start(carriage, group());
      } catch (OutOfMemoryError failure) {
        carriage.offer(group(), entry); // A context that frees up can still run it.
        carriage.releaseContext();
        throw failure;
      }
    }
    pooled.assign(entry, group());
    return pooled;
  }

  boolean hasRoomForSpare() {
    return spares.size() < MOST_SPARES;
  }

  void addSpare(PooledThread spare) {
    spares.addLast(spare);
  }

  @Override
  protected int spareCount() {
    return spares.size();
  }

  @Override
  protected void retire() {
    spares.forEach(PooledThread::dismiss);
    spares.clear();
  }
}
