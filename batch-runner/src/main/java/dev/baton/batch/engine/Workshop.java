package dev.baton.batch.engine;

import dev.baton.batch.output.Output;
import dev.baton.batch.process.Daemons;
import dev.baton.batch.process.Meter;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The tools with which a run's threads carry out jobs. */
final class Workshop implements AutoCloseable {
  final Output output;
  final Recorder recorder;

  final Meter meter = new Meter();

  private final Run run;
  private final Site site;
  private @Nullable Bash bash;
  private final ThreadLocal<Binder> binders;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, task -> Daemons.create("baton-timeouts", task));

  Workshop(Run run, Site site, Output output, Recorder recorder) {
    this.run = run;
    this.site = site;
    this.output = output;
    this.recorder = recorder;
    binders = ThreadLocal.withInitial(() -> new Binder(run, site));
    timer.setRemoveOnCancelPolicy(true);
  }

  /** A run of only {@code Callable}s never asks, and so needs no bash. */
  synchronized Bash bash() {
    if (bash == null) {
      bash = new Bash(run, site);
    }
    return bash;
  }

  Binder binder() {
    return binders.get();
  }

  Future<?> after(long nanos, Runnable action) {
    return timer.schedule(action, nanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public synchronized void close() {
    timer.shutdownNow();
    if (bash != null) {
      bash.close();
    }
  }
}
