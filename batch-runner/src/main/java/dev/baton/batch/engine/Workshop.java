package dev.baton.batch.engine;

import dev.baton.batch.output.Output;
import dev.baton.batch.process.Daemons;
import dev.baton.batch.process.Meter;
import dev.baton.batch.process.Sentinel;
import dev.baton.batch.process.Spawner;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The tools with which a run's threads carry out jobs. */
final class Workshop implements AutoCloseable {
  final Output output;
  final Recorder recorder;
  final Sentinel sentinel;
  final Meter meter = new Meter();

  private final String bash = Spawner.locate("bash");
  private final ThreadLocal<Spawner> spawners = ThreadLocal.withInitial(Spawner::create);
  private final ThreadLocal<Binder> binders;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, task -> Daemons.create("baton-timeouts", task));

  Workshop(Run run, Site site, Output output, Recorder recorder) {
    this.output = output;
    this.recorder = recorder;
    binders = ThreadLocal.withInitial(() -> new Binder(run, site));
    timer.setRemoveOnCancelPolicy(true);
    sentinel = Sentinel.post(bash, run.options.grace());
  }

  String bash() {
    return bash;
  }

  Spawner spawner() {
    return spawners.get();
  }

  Binder binder() {
    return binders.get();
  }

  Future<?> after(Duration delay, Runnable action) {
    return timer.schedule(action, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    sentinel.close();
  }
}
