package dev.baton.soak;

import com.sun.jna.Platform;
import com.sun.jna.platform.linux.LibC;
import com.sun.jna.platform.unix.Resource;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Has Linux refuse this process every new thread for a while, by lowering the process's own limit.
 * The limit does not bind root.
 */
final class ThreadRefusal {
  final AtomicLong spells = new AtomicLong();
  final boolean works;

  ThreadRefusal() {
    works = Platform.isLinux() && whileRefusing(ThreadRefusal::isThreadRefused);
  }

  private static boolean isThreadRefused() {
    try {
      new Thread(() -> {}).start();
      return false;
    } catch (OutOfMemoryError refused) {
      return true;
    }
  }

  void refuseFor(Duration time) {
    refuseFrom(() -> {}, time);
  }

  /** Refuses threads during an action, and for some time after it. */
  void refuseFrom(Runnable action, Duration time) {
    if (!works) {
      action.run();
      return;
    }
    whileRefusing(
        () -> {
          action.run();
          LockSupport.parkNanos(time.toNanos());
          return spells.incrementAndGet();
        });
  }

  /** Calls code that is entitled to threads, such as the creation of a first scheduler. */
  synchronized <T> T outsideSpells(Supplier<T> body) {
    return body.get();
  }

  private synchronized <T> T whileRefusing(Supplier<T> body) {
    Resource.Rlimit limit = new Resource.Rlimit();
    LibC.INSTANCE.getrlimit(Resource.RLIMIT_NPROC, limit);
    long usual = limit.rlim_cur;
    limit.rlim_cur = 0;
    LibC.INSTANCE.setrlimit(Resource.RLIMIT_NPROC, limit);
    try {
      return body.get();
    } finally {
      limit.rlim_cur = usual;
      LibC.INSTANCE.setrlimit(Resource.RLIMIT_NPROC, limit);
    }
  }
}
