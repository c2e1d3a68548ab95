package dev.baton.thread;

import dev.baton.CloseTimeoutException;
import dev.baton.cancel.CancellationTree;
import dev.baton.fork.Scopes;
import dev.baton.internal.Host;
import dev.baton.internal.StackHeadroom;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.dispatch.Backend;
import dev.baton.thread.service.ExitGuard;
import dev.baton.thread.tasks.Intake;
import dev.baton.thread.timer.Ending;
import dev.baton.thread.timer.LazyTimers;
import dev.baton.thread.timer.SchedulerTimers;
import dev.baton.waiting.Deadline;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/** The three ways to end a scheduler: orderly, at once, and {@code close}. */
final class Shutdown {
  /** How long at a time a close waits, past its timeout, for workers that have no task left. */
  private static final long WIND_DOWN_NANOS = 1_000_000;

  /** More than there can be worker threads; there can be millions of virtual ones. */
  private static final int MOST_DESCRIBED = 10_000;

  /** Frames that a description passes over if it can. */
  private static final String RUNTIME_PACKAGES =
      "dev\\.baton(\\.(internal|waiting|cancel|fork|locks|thread(\\.(contexts|dispatch|engine|service|tasks|timer))?|usermode\\.internal|groups.*|resource.*))?|com\\.sun\\.jna";

  private final Host scheduler;
  private final Intake intake;
  private final Backend backend;
  private final ExitGuard exitGuard;
  private final LazyTimers lazyTimers;
  private final Lifecycle lifecycle;

  /** Guarded by this. */
  private boolean keepsJvmAlive;

  Shutdown(Intake intake, ExitGuard exitGuard, LazyTimers lazyTimers) {
    this.scheduler = intake.scheduler;
    this.intake = intake;
    this.backend = intake.backend;
    this.lifecycle = backend.lifecycle;
    this.exitGuard = exitGuard;
    this.lazyTimers = lazyTimers;
  }

  void orderly() {
    beginDraining(/* cancelsTimers= */ false);
    keepJvmAlive();
  }

  private void beginDraining(boolean cancelsTimers) {
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      if (lifecycle.enter()) {
        try {
          refuseWork();
          endTimers(Ending.SHUTDOWN);
          if (cancelsTimers && lazyTimers.ifMade() != null) {
            // Not yet, since a task may be waiting for what one of them does.
            lifecycle.onceQuiet(() -> endTimers(Ending.CLOSE));
          }
        } finally {
          lifecycle.exit();
        }
      }
    }
  }

  /** Holds the JVM until the accepted work is done, or until {@link #now} gives it up. */
  private synchronized void keepJvmAlive() {
    if (!keepsJvmAlive && !lifecycle.isStopping() && !lifecycle.isTerminated()) {
      keepsJvmAlive = true;
      exitGuard.hold();
    }
  }

  private synchronized void letJvmExit() {
    if (keepsJvmAlive) {
      keepsJvmAlive = false;
      exitGuard.release();
    }
  }

  private void refuseWork() {
    lifecycle.shutDown();
    intake.wakeSubmitters();
    intake.wakeLane();
    backend.lookAgain(); // A submitter may have overflowed before it could signal.
  }

  /** Timers that are created after this has read the field find the scheduler shut down. */
  private List<Runnable> endTimers(Ending ending) {
    SchedulerTimers timers = lazyTimers.ifMade();
    return timers == null ? List.of() : timers.end(ending);
  }

  List<Runnable> now() {
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      List<Runnable> unstarted = new ArrayList<>();
      if (!lifecycle.enter()) {
        return unstarted;
      }
      try {
        refuseWork();
        SchedulerTimers timers = lazyTimers.ifMade();
        if (timers != null) {
          timers.stopDispatching();
        }
        // Drained before anything is woken, so that a task which stops frees no worker for another.
        List<Runnable> chores = intake.drain();
        lifecycle.stop();
        letJvmExit();
        CancellationTree.noteStop();
        scheduler.alertContexts(); // It need not be one that the watcher knows.
        List<Runnable> timed = endTimers(Ending.SHUTDOWN_NOW); // Before any loop is abandoned.
        unstarted.addAll(Intake.handBack(chores));
        unstarted.addAll(timed);
        backend.stopContexts();
      } finally {
        lifecycle.exit();
      }
      return unstarted;
    }
  }

  void close() {
    beginDraining(/* cancelsTimers= */ true);
    if (Thread.currentThread().isDaemon()) {
      keepJvmAlive(); // Any other caller does that by waiting.
    }
    if (ExecutionContext.current().home() == scheduler) {
      return;
    }
    long timeout = scheduler.policy().closeTimeout().map(Waits::nanos).orElse(Waits.FOREVER);
    for (; !drainShielded(timeout); timeout = WIND_DOWN_NANOS) {
      String running = describeRunning();
      if (!running.isEmpty() || backend.hasWork() || awaitsTimers()) {
        throw timedOut(running, now());
      }
    }
  }

  private boolean awaitsTimers() {
    SchedulerTimers timers = lazyTimers.ifMade();
    return timers != null && scheduler.policy().isPreset() && timers.hasPendingTasks();
  }

  private CloseTimeoutException timedOut(String running, List<Runnable> unstarted) {
    return new CloseTimeoutException(
        "Scheduler "
            + scheduler.policy().name()
            + " did not close within "
            + scheduler.policy().closeTimeout().orElseThrow()
            + ". Tasks that never started: "
            + unstarted.size()
            + (running.isEmpty() ? "" : ". Still running, and now interrupted:" + running),
        unstarted);
  }

  private boolean drainShielded(long timeoutNanos) {
    return Scopes.shielded(() -> drain(timeoutNanos));
  }

  /** Returns false if the time ran out. */
  private boolean drain(long timeoutNanos) {
    Deadline deadline = new Deadline(timeoutNanos);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return lifecycle.awaitTermination(deadline.nanosLeft());
        } catch (InterruptedException interrupt) {
          interrupted = true;
          reportDropped(now());
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** A close has no result in which to hand tasks back, and they must not vanish unnoticed. */
  private void reportDropped(List<Runnable> unstarted) {
    if (!unstarted.isEmpty()) {
      scheduler.report(
          new CancellationException(
              "Closing scheduler "
                  + scheduler.policy().name()
                  + " was interrupted. Tasks that never started: "
                  + unstarted.size()));
    }
  }

  private String describeRunning() {
    StringBuilder text = new StringBuilder();
    for (Thread thread : backend.threadsInTasks().limit(MOST_DESCRIBED).toList()) {
      List<StackTraceElement> stack = List.of(thread.getStackTrace());
      if (!stack.isEmpty()) {
        text.append("\n  ").append(thread.getName()).append(" at ").append(mostTelling(stack));
      }
    }
    return text.toString();
  }

  private static StackTraceElement mostTelling(List<StackTraceElement> stack) {
    for (StackTraceElement frame : stack) {
      String type = frame.getClassName();
      String inPackage = type.substring(0, Math.max(0, type.lastIndexOf('.')));
      if (!inPackage.matches(RUNTIME_PACKAGES) && !"java.base".equals(frame.getModuleName())) {
        return frame;
      }
    }
    return stack.get(0); // A method reference leaves no frame of its own.
  }
}
