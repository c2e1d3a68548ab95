package dev.baton.resource;

import java.util.ArrayList;
import java.util.List;

/** Calls to schedulers that a rebalancing owes them, made once it has left its critical section. */
final class Notices {
  record Notice(SchedulerProxy proxy, VirtualProcessor processor, Kind kind) {}

  enum Kind {
    GRANTED,
    RECALLED,
    /** A lease began with idle virtual processors, which a request made meanwhile has missed. */
    OPENED
  }

  private final List<Notice> owed = new ArrayList<>();

  void granted(SchedulerProxy proxy, VirtualProcessor processor) {
    owed.add(new Notice(proxy, processor, Kind.GRANTED));
  }

  void recalled(SchedulerProxy proxy, VirtualProcessor processor) {
    owed.add(new Notice(proxy, processor, Kind.RECALLED));
  }

  void opened(SchedulerProxy proxy, VirtualProcessor processor) {
    owed.add(new Notice(proxy, processor, Kind.OPENED));
  }

  /** One scheduler's failure must cost no other its grant, nor land in an unrelated caller. */
  void deliver(boolean answersRecall) {
    boolean handsOver = answersRecall;
    for (int i = 0; i < owed.size(); i++) {
      Notice notice = owed.get(i);
      try {
        if (notice.kind() == Kind.GRANTED) {
          notice.processor().predecessor = handsOver ? Thread.currentThread() : null;
          handsOver = false;
          notice.proxy().client().granted(notice.processor());
          notice.processor().predecessor = null;
        } else if (notice.kind() == Kind.RECALLED) {
          notice.proxy().client().recalled(notice.processor());
        } else {
          notice.proxy().serveRequest();
        }
      } catch (RuntimeException | Error e) {
        report(e);
      }
    }
  }

  static void report(Throwable failure) {
    try {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    } catch (RuntimeException | Error e) {
      // As the JVM does, ignore a handler that fails.
    }
  }
}
