package dev.baton.thread.dispatch;

import dev.baton.internal.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A thread that a {@link CarrierDriver} carries, as a runnable context's entry names it.
 *
 * <p>A request to resume it can come before the carrier has returned from the unmounting, and can
 * come twice. The state turns that into at most one entry in a queue, made only when the carrier
 * has let go. So the thread has one holder at a time, and its plain fields pass from one to the
 * next.
 */
public abstract class CarriedThread {
  /** Queued, spare or ended: a request changes nothing. */
  private static final byte HELD = 0;

  private static final byte MOUNTED = 1;

  /** Mounted, and already asked to resume. */
  private static final byte WANTED = 2;

  private static final byte BLOCKED = 3;

  private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), "state", byte.class);

  /** The task that it was running when it unmounted, while chores are recorded. */
  @Nullable Class<?> recordedTask;

  private volatile byte state = HELD;

  protected CarriedThread() {}

  /** Queues the thread, which the caller holds. If this throws, nothing was queued. */
  protected abstract void queueToResume();

  /** Tells the carrier that the thread is to go on as soon as it has unmounted. */
  protected abstract void wantedWhileMounted();

  /** Any thread. A request that runs out of memory may be repeated. */
  protected final void requestResumption() {
    for (byte seen = state; seen == MOUNTED || seen == BLOCKED; seen = state) {
      if (seen == BLOCKED && STATE.compareAndSet(this, BLOCKED, HELD)) {
        try {
          queueToResume();
        } catch (OutOfMemoryError noRoom) {
          state = BLOCKED;
          throw noRoom;
        }
        return;
      }
      if (seen == MOUNTED && STATE.compareAndSet(this, MOUNTED, WANTED)) {
        wantedWhileMounted();
        return;
      }
    }
  }

  /** Call before the thread runs and reads its own permit, so that no request is lost between. */
  protected final void markMounted() {
    state = MOUNTED;
  }

  protected final boolean isWanted() {
    return state != MOUNTED;
  }

  /**
   * Follows an unmounting. Returns false if the thread is wanted, and the caller still holds it.
   */
  protected final boolean tryLetGo() {
    if (state == MOUNTED && STATE.compareAndSet(this, MOUNTED, BLOCKED)) {
      return true;
    }
    state = HELD;
    return false;
  }
}
