package dev.baton.testkit;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.spi.SchedulerProvider;
import dev.baton.testkit.Simulation.Fault;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;

/** Makes the schedulers of one simulation, and keeps track of the exceptions of their tasks. */
final class SimulatedSchedulers implements SchedulerProvider {
  private record FailedFuture(Throwable failure, BooleanSupplier retrieved) {}

  private final Simulation simulation;
  private final Queue<Scheduler> made = new ConcurrentLinkedQueue<>();
  private final Queue<FailedFuture> failedFutures = new ConcurrentLinkedQueue<>();

  SimulatedSchedulers(Simulation simulation) {
    this.simulation = simulation;
  }

  @Override
  public Scheduler create(SchedulerPolicy requested) {
    SchedulerPolicy policy =
        requested.uncaughtExceptionHandler().isPresent()
            ? requested
            : requested.toBuilder()
                .uncaughtExceptionHandler((thread, failure) -> failUnseen(failure))
                .build();
    Scheduler scheduler =
        SchedulerProvider.of(own -> new SimulatedEngine(simulation, this, own)).create(policy);
    made.add(scheduler);
    return scheduler;
  }

  List<Scheduler> all() {
    return List.copyOf(made);
  }

  private void failUnseen(Throwable failure) {
    simulation.noteThrow(failure);
    simulation.fail(
        new Fault("A task threw an exception that nobody saw: " + failure, failure, false));
  }

  /** A task that obeys an interrupt or a cancellation has not failed. */
  void noteFailedFuture(Throwable failure, BooleanSupplier retrieved) {
    if (!(failure instanceof InterruptedException || failure instanceof CancellationException)) {
      simulation.noteThrow(failure);
      failedFutures.add(new FailedFuture(failure, retrieved));
    }
  }

  void failIfAnyFutureIsUnread() {
    for (FailedFuture future : failedFutures) {
      if (!future.retrieved.getAsBoolean()) {
        simulation.fail(
            new Fault(
                "A task's exception is in a future that nobody read: " + future.failure,
                future.failure,
                false));
      }
    }
  }
}
