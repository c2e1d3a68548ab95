package dev.baton.thread.engine;

import dev.baton.fork.OutsideQueue;
import dev.baton.fork.StealableChore;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.SchedulingRing;
import dev.baton.groups.SchedulingRings;
import dev.baton.internal.Abandonable;
import dev.baton.internal.Host;
import dev.baton.internal.StackHeadroom;
import dev.baton.spi.Engine;
import dev.baton.spi.Timers;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.dispatch.Backend;
import dev.baton.thread.dispatch.Lane;
import dev.baton.waiting.ContextThread;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Waits;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each of a scheduler's tasks to an engine as a chore, and keeps track of those that are
 * queued or running. Each holds off termination from when it is queued until it ends or is
 * withdrawn.
 */
public final class EngineBackend extends Backend {
  final Host scheduler;
  final Engine engine;

  // Guarded by this, under which the engine is never called. In order of arrival.
  private final Set<EngineChore> queued = new LinkedHashSet<>();
  private final Set<EngineContext> contexts = new LinkedHashSet<>();
  private long choresRun;
  private long forks;

  /** The counts behind the scheduler's metrics. */
  public record Counts(
      long choresRun, long forks, int contexts, int suspended, Map<String, Long> queuedByGroup) {}

  public EngineBackend(Host scheduler, Lifecycle lifecycle, Engine engine, Timers clock) {
    super(
        lifecycle,
        new SchedulingRings(List.of(0), (from, to) -> 0, scheduler.policy(), clock::nanoTime));
    this.scheduler = scheduler;
    this.engine = engine;
  }

  // Queuing.

  @Override
  public void enqueue(@Nullable GroupQueues group, Runnable chore) {
    offer(orDefault(group), chore);
  }

  @Override
  public void offer(GroupQueues group, Runnable task) {
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      send(new EngineChore(this, group, task));
    }
  }

  @Override
  public void offerDue(Runnable timer) {
    offer(defaultGroup(), timer);
  }

  @Override
  public Runnable announcerOf(OutsideQueue tasks) {
    GroupQueues group = orDefault(callersGroup());
    return () -> offer(group, new OutsideFork(tasks));
  }

  /** If this throws, the chore will never run. */
  void send(EngineChore chore) {
    if (!lifecycle.enter()) {
      throw lifecycle.rejection();
    }
    try {
      synchronized (this) {
        queued.add(chore);
        forks += chore.task instanceof StealableChore ? 1 : 0;
      }
      engine.execute(chore);
    } catch (RuntimeException | Error refusal) {
      if (withdraw(chore) != null) {
        throw refusal;
      }
    }
  }

  private synchronized @Nullable Runnable claim(EngineChore chore) {
    Runnable task = chore.task;
    chore.task = null;
    queued.remove(chore);
    return task;
  }

  /** Takes a chore's task back from the engine; null if someone else has it. */
  @Nullable Runnable withdraw(EngineChore chore) {
    Runnable task = claim(chore);
    if (task != null) {
      engine.withdraw(chore);
      lifecycle.exit();
    }
    return task;
  }

  @Override
  public void drain(BiConsumer<GroupQueues, Runnable> taker) {
    drainIf(chore -> !(chore.task instanceof StealableChore), taker);
  }

  @Override
  public void drain(GroupQueues group, Consumer<Runnable> taker) {
    drainIf(
        chore ->
            chore.group == group
                && !(chore.task instanceof StealableChore || chore.task instanceof OutsideFork),
        (unused, task) -> taker.accept(task));
  }

  private void drainIf(Predicate<EngineChore> test, BiConsumer<GroupQueues, Runnable> taker) {
    List<EngineChore> chosen;
    synchronized (this) {
      chosen = queued.stream().filter(test).toList();
    }
    for (EngineChore chore : chosen) {
      Runnable task = withdraw(chore);
      if (task != null) {
        taker.accept(chore.group, task);
      }
    }
  }

  // Running.

  /** Called by the engine. */
  void run(EngineChore chore) {
    if (Thread.currentThread() instanceof ContextThread
        || ExecutionContext.current().home != null) {
      throw new IllegalStateException(
          "The engine of scheduler "
              + scheduler.policy().name()
              + " ran a chore on a thread that is already a context");
    }
    EngineContext context = new EngineContext(this);
    Runnable task;
    synchronized (this) {
      task = claim(chore);
      if (task == null) {
        return;
      }
      contexts.add(context);
      choresRun++;
    }
    try {
      context.enter(chore.group);
      // Pairs with stopContexts(), which follows the flag: it finds this context, or this finds the
      // flag.
      if (lifecycle.isStopping()) {
        context.thread.interrupt();
      }
      context.run(task);
    } finally {
      synchronized (this) {
        contexts.remove(context);
      }
      Thread.interrupted();
      lifecycle.exit();
    }
  }

  /** Has the engine run a callback that is no task, and so may come after termination. */
  public void runCallback(Runnable callback) {
    engine.execute(() -> new EngineContext(this).run(callback));
  }

  @Override
  public @Nullable GroupQueues callersGroup() {
    return ExecutionContext.current() instanceof EngineContext context && context.home == scheduler
        ? context.programsGroup
        : null;
  }

  @Override
  public SchedulingRing callersRing() {
    return rings.first();
  }

  @Override
  public Lane newSerialLane() {
    return new EngineLane(this);
  }

  @Override
  public void futureFailed(Throwable failure, FailedFuture future) {
    engine.futureFailed(failure, future::isFailureRetrieved);
  }

  // Ending, and diagnostics.

  @Override
  public synchronized boolean hasWork() {
    return !queued.isEmpty();
  }

  @Override
  public void stopContexts() {
    List<EngineContext> stopped;
    synchronized (this) {
      stopped = List.copyOf(contexts);
      // Under the lock, so that no interrupt reaches what the thread does after its chore.
      stopped.forEach(context -> context.thread.interrupt());
    }
    stopped.forEach(Waits::rouse);
  }

  @Override
  public Stream<Thread> threadsInTasks() {
    return contexts().stream().map(EngineContext::thread);
  }

  public synchronized List<EngineContext> contexts() {
    return List.copyOf(contexts);
  }

  public synchronized Counts counts() {
    Map<String, Long> byGroup = new TreeMap<>(Map.of(defaultGroup().name(), 0L));
    queued.forEach(chore -> byGroup.merge(chore.group.name(), 1L, Long::sum));
    int suspended = (int) contexts.stream().filter(context -> context.waiting != null).count();
    return new Counts(choresRun, forks, contexts.size(), suspended, byGroup);
  }

  /** Runs one of the tasks that a group has been given from outside. */
  private record OutsideFork(OutsideQueue tasks) implements Abandonable {
    @Override
    public void run() {
      StealableChore<?> task = tasks.take();
      if (task != null) {
        ExecutionContext.offerSwitch(); // They are taken in order, but may begin in any.
        task.run();
      }
    }

    @Override
    public void abandon() {
      tasks.abandon();
    }
  }
}
