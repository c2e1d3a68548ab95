package dev.baton.resource;

import java.util.ArrayList;
import java.util.List;

/** Calls to schedulers that a rebalancing owes them, made once it has left its critical section. */
final class Notices {
  enum Kind {
    /** A lease began, and its first virtual processor answers the pending request. */
    GRANTED,
    RECALLED,
    /** A lease began with idle virtual processors only. */
    OPENED
  }

  static final class Notice {
    private final SchedulerProxy proxy;
    private final VirtualProcessor processor;
    Kind kind;

    private Notice(SchedulerProxy proxy, VirtualProcessor processor, Kind kind) {
      this.proxy = proxy;
      this.processor = processor;
      this.kind = kind;
    }
  }

  private final List<Notice> owed = new ArrayList<>();

  void recalled(SchedulerProxy proxy, VirtualProcessor processor) {
    owed.add(new Notice(proxy, processor, Kind.RECALLED));
  }

  Notice opened(SchedulerProxy proxy, VirtualProcessor processor) {
    Notice notice = new Notice(proxy, processor, Kind.OPENED);
    owed.add(notice);
    return notice;
  }

  /** One scheduler's failure must cost no other its grant, nor land in an unrelated caller. */
  void deliver(boolean answersRecall) {
    boolean handsOver = answersRecall;
    for (int i = 0; i < owed.size(); i++) {
      Notice notice = owed.get(i);
      try {
        if (notice.kind == Kind.GRANTED) {
          notice.processor.predecessor = handsOver ? Thread.currentThread() : null;
          handsOver = false;
          notice.proxy.client().granted(notice.processor);
          notice.processor.predecessor = null;
        }
        if (notice.kind == Kind.RECALLED) {
          notice.proxy.client().recalled(notice.processor);
        } else {
          notice.proxy.serveRequest(); // One made meanwhile has missed the idle processors.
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
