package dev.baton.thread;

import dev.baton.CloseTimeoutException;
import dev.baton.internal.Abandonable;
import dev.baton.internal.CancellationTree;
import dev.baton.internal.Deadline;
import dev.baton.internal.ExecutionContext;
import dev.baton.internal.Scopes;
import dev.baton.internal.StackHeadroom;
import dev.baton.internal.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;

/** The three ways to end a scheduler: orderly, at once, and {@code close}. */
final class Shutdown {
  private final ThreadScheduler scheduler;
  private final Lifecycle lifecycle;

  Shutdown(ThreadScheduler scheduler) {
    this.scheduler = scheduler;
    this.lifecycle = scheduler.lifecycle;
  }

  void orderly() {
    StackHeadroom.require();
    if (lifecycle.enter()) {
      lifecycle.shutDown();
      scheduler.intake.wakeSubmitters();
      lifecycle.exit();
    }
  }

  List<Runnable> now() {
    StackHeadroom.require();
    List<Runnable> unstarted = new ArrayList<>();
    if (!lifecycle.enter()) {
      return unstarted;
    }
    try {
      orderly();
      // Drained before anything is woken, so that a task which stops frees no worker for another.
      List<Runnable> chores = scheduler.intake.drain();
      lifecycle.stop();
      CancellationTree.advanceEpoch();
      for (Runnable chore : chores) {
        Runnable task = chore instanceof Submission submission ? submission.task : chore;
        if (task instanceof Abandonable own) {
          own.abandon();
        }
        if (task instanceof Future || !(task instanceof Abandonable)) {
          unstarted.add(task);
        }
      }
      scheduler.pool.interruptWorkers();
    } finally {
      lifecycle.exit();
    }
    return unstarted;
  }

  void close() {
    orderly();
    if (ExecutionContext.current().home() != scheduler && !Scopes.shielded(this::drain)) {
      String running = describeRunning();
      List<Runnable> unstarted = now();
      throw new CloseTimeoutException(
          "Scheduler "
              + scheduler.policy().name()
              + " did not close within "
              + scheduler.policy().closeTimeout().orElseThrow()
              + ". Tasks that never started: "
              + unstarted.size()
              + ". Still running, and now interrupted:"
              + running,
          unstarted);
    }
  }

  /** Returns false if the close timeout passed. */
  private boolean drain() {
    Deadline deadline =
        new Deadline(scheduler.policy().closeTimeout().map(Waits::nanos).orElse(Waits.FOREVER));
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
    for (WorkerContext context : scheduler.pool.contexts) {
      for (StackTraceElement frame : context.thread().getStackTrace()) {
        if (isProgramCode(frame)) {
          text.append("\n  ").append(context.thread().getName()).append(" at ").append(frame);
          break;
        }
      }
    }
    return text.toString();
  }

  private static boolean isProgramCode(StackTraceElement frame) {
    return !frame.getClassName().startsWith("dev.baton.")
        && !"java.base".equals(frame.getModuleName());
  }
}
