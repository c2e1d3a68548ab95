package dev.baton.benchmarks.sharing;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;

/** The executors of one measurement, and the floods on them. */
final class Pools implements AutoCloseable {
  private final List<ExecutorService> executors = new ArrayList<>();
  private final List<Flood> floods = new ArrayList<>();

  Scheduler scheduler(int weight) {
    Scheduler scheduler = Scheduler.create(SchedulerPolicy.builder().weight(weight).build());
    executors.add(scheduler);
    return scheduler;
  }

  ForkJoinPool forkJoinPool() {
    ForkJoinPool pool = new ForkJoinPool();
    executors.add(pool);
    return pool;
  }

  ExecutorService either(boolean baton) {
    return baton ? scheduler(1) : forkJoinPool();
  }

  Flood flood(ExecutorService executor) {
    Flood flood = new Flood(executor);
    floods.add(flood);
    return flood;
  }

  long done() {
    return floods.stream().mapToLong(Flood::done).sum();
  }

  @Override
  public void close() {
    floods.forEach(Flood::stop);
    floods.forEach(Flood::awaitEnd);
    executors.forEach(ExecutorService::shutdown);
  }
}
