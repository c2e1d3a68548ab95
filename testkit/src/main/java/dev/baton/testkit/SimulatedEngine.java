package dev.baton.testkit;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.spi.Engine;
import dev.baton.spi.SchedulerProvider;
import dev.baton.spi.Timers;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * The engine of one scheduler in a simulation. All of them share its order of events and its clock.
 */
final class SimulatedEngine implements Engine, Timers {
  /** The same on every machine, since loops split their work by it. */
  private static final int PARALLELISM = 4;

  private final Simulation simulation;
  private final SimulatedSchedulers schedulers;
  private final int parallelism;

  SimulatedEngine(Simulation simulation, SimulatedSchedulers schedulers, SchedulerPolicy policy) {
    this.simulation = simulation;
    this.schedulers = schedulers;
    parallelism =
        policy.maxConcurrency() == SchedulerPolicy.ALL ? PARALLELISM : policy.maxConcurrency();
  }

  @Override
  public void execute(Runnable chore) {
    simulation.execute(chore);
  }

  @Override
  public void withdraw(Runnable chore) {
    simulation.withdraw(chore);
  }

  @Override
  public void suspend(Wait wait) {
    simulation.suspend(wait);
  }

  @Override
  public void resume(Thread context) {
    simulation.resume(context);
  }

  @Override
  public void yieldNow() {
    simulation.yieldNow();
  }

  @Override
  public void checkpoint() {
    simulation.offerSwitch(Trace.PASSES, null);
  }

  @Override
  public void beginBlocking() {
    checkpoint();
  }

  @Override
  public int parallelism() {
    return parallelism;
  }

  @Override
  public boolean isDeterministic() {
    return true;
  }

  @Override
  public Optional<SchedulerProvider> inheritedProvider() {
    return Optional.of(schedulers);
  }

  @Override
  public void futureFailed(Throwable failure, BooleanSupplier retrieved) {
    schedulers.noteFailedFuture(failure, retrieved);
  }

  @Override
  public Timers timers() {
    return this;
  }

  @Override
  public long nanoTime() {
    return simulation.clock.nanos();
  }

  @Override
  public long currentTimeMillis() {
    return simulation.clock.instant().toEpochMilli();
  }

  @Override
  public Timer start(long delayNanos, Runnable action) {
    return simulation.startTimer(delayNanos, action);
  }
}
