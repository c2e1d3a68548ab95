package dev.baton.usermode.internal;

import dev.baton.groups.RunnableContext;
import dev.baton.thread.dispatch.Assignment;
import dev.baton.thread.dispatch.Carrier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Mounts virtual threads on one worker, and keeps a few spare contexts for it. */
final class VirtualCarrier extends Carrier {
  static final int MOST_SPARES = 128;

  /** Work that a context found and cannot run on its own stack. */
  @Nullable Runnable handedBack;

  /** What the context that unmounts next is about to wait for. */
  @Nullable Assignment awaited;

  private final VirtualDriver driver;

  /** Oldest first. Walked by index, as there may be no memory for an iterator. */
  private final List<PooledThread> spares = new ArrayList<>(MOST_SPARES);

  VirtualCarrier(VirtualDriver driver, String name) {
    super(driver, name);
    this.driver = driver;
  }

  /** Whether a queue's entry stands for a thread, and not for a chore. */
  static boolean needsMount(Runnable entry) {
    return entry instanceof RunnableContext || contentOf(entry) instanceof ProgramThread;
  }

  @Override
  protected void carry(Runnable first) {
    try {
      for (Runnable entry = first; entry != null; ) {
        MountableThread mountable = threadFor(entry);
        boolean yielded = mountable.mount(this);
        entry = handedBack;
        handedBack = null;
        if (yielded && entry == null) {
          entry = yieldTo(mountable, mountable.group);
        } else if (yielded) {
          driver.requeue(mountable, mountable.group);
        }
        entry = takeAwaited(entry);
        if (entry == null) {
          entry = next();
        }
      }
    } finally {
      stopCountingSpares();
    }
  }

  /** The awaited task is also in a queue, so it is safe to pass it over. */
  private @Nullable Runnable takeAwaited(@Nullable Runnable chosen) {
    Assignment task = awaited;
    if (task == null) {
      return chosen;
    }
    awaited = null;
    return chosen == null && isSeated() ? take(task) : chosen;
  }

  /** Left until the work runs out, as that count is one word that every carrier writes. */
  private void stopCountingSpares() {
    for (int index = spares.size() - 1; index >= 0 && spares.get(index).stopCounting(); index--) {}
  }

  private MountableThread threadFor(Runnable entry) {
    if (entry instanceof RunnableContext runnable) {
      return (MountableThread) runnable.context();
    }
    if (contentOf(entry) instanceof ProgramThread thread) {
      noteStart(entry);
      return thread;
    }
    PooledThread pooled = takeSpare();
    if (pooled == null) {
      try {
        pooled = PooledThread.start(driver, group());
      } catch (OutOfMemoryError failure) {
        putBack(entry);
        throw failure;
      }
    }
    pooled.assign(entry, group());
    return pooled;
  }

  private @Nullable PooledThread takeSpare() {
    return spares.isEmpty() ? null : spares.remove(spares.size() - 1);
  }

  boolean hasRoomForSpare() {
    return spares.size() < MOST_SPARES;
  }

  void addSpare(PooledThread spare) {
    spares.add(spare);
  }

  @Override
  protected int spareContexts() {
    return spares.size();
  }

  @Override
  protected void retire() {
    for (PooledThread spare = takeSpare(); spare != null; spare = takeSpare()) {
      spare.dismiss();
    }
  }
}
