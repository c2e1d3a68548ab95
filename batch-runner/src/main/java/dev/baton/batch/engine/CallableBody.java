package dev.baton.batch.engine;

import dev.baton.Scheduler;
import dev.baton.batch.placement.Placement;
import dev.baton.batch.process.Outcome;
import dev.baton.policy.Binding;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.Affinity;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** A {@code Callable} that is running on a scheduler of its own. */
record CallableBody(Run run, String name, Scheduler scheduler, Future<?> result) implements Body {
  static CallableBody start(
      Run run, String name, Callable<?> callable, Placement placement, Site site) {
    Scheduler scheduler =
        Scheduler.create(
            SchedulerPolicy.builder()
                .name(name)
                .cpus(
                    (run.options.pin() ? site.cpusOf(placement) : site.machine().cpus())
                        .stream().toArray())
                .maxConcurrency(placement.cpus().size())
                .binding(
                    run.options.pin() && placement.pinned() && Affinity.obstacle().isEmpty()
                        ? Binding.CORE
                        : Binding.NONE)
                .build());
    return new CallableBody(run, name, scheduler, scheduler.submit(callable));
  }

  @Override
  public Outcome await() {
    // Closing waits for whatever else the job has put on its scheduler.
    try (scheduler) {
      run.tally.returned(name, result.get());
      return Outcome.SUCCESS;
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      run.tally.threw(name, cause);
      return Outcome.failure(1, cause.toString());
    } catch (CancellationException | InterruptedException e) {
      return Outcome.failure(1, "cancelled");
    }
  }

  @Override
  public CompletableFuture<?> end() {
    result.cancel(true);
    scheduler.shutdownNow();
    return CompletableFuture.completedFuture(name);
  }
}
