package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Action;
import dev.baton.CloseTimeoutException;
import dev.baton.Location;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.SchedulerMetrics;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A scheduler under test, with its schedule groups and the ways to end it. */
final class Venue {
  /** The start of every scheduler's name, and so of its threads'. */
  static final String NAME_PREFIX = "venue-";

  private static final Pattern INTERRUPTED_CLOSE =
      Pattern.compile("Closing .* was interrupted\\. Tasks that never started: (\\d+)");

  enum Ending {
    SHUTDOWN,
    SHUTDOWN_NOW,
    CLOSE,
    INTERRUPTED_CLOSE,
    CLOSE_FROM_WITHIN
  }

  final Scheduler scheduler;
  final SchedulerPolicy policy;
  final List<ScheduleGroup> groups = new ArrayList<>();

  /** Fires before the scheduler is told to end. */
  final Trigger ending = new Trigger();

  /** Tasks that an interrupted close dropped, of which it reports only the number. */
  final AtomicInteger unnamedDrops = new AtomicInteger();

  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicReference<@Nullable Thread> serialThread = new AtomicReference<>();

  Venue(String name, SchedulerPolicy.Builder chosen, Dice dice, Machine machine) {
    policy =
        chosen
            .name(NAME_PREFIX + name)
            .uncaughtExceptionHandler((thread, failure) -> hear(failure))
            .build();
    scheduler = machine.create(policy);
    List<Integer> nodes = policy.nodes().isEmpty() ? machine.nodes : policy.nodes();
    for (int left = dice.size(12); left > 0; left--) {
      Location location = dice.oneIn(2) ? Location.node(dice.pick(nodes)) : Location.anywhere();
      groups.add(scheduler.createGroup("group-" + left, location));
    }
  }

  boolean isRoomy() {
    return policy.maxInFlight() == SchedulerPolicy.UNLIMITED
        && policy.maxContexts() == SchedulerPolicy.UNLIMITED
        && policy.maxQueued() == SchedulerPolicy.UNLIMITED;
  }

  boolean isUserMode() {
    return policy.kind() == SchedulerKind.USER_MODE;
  }

  boolean propagates() {
    return policy.propagator().isPresent();
  }

  Executor anyExecutor(Dice dice) {
    return dice.oneIn(2) ? scheduler : dice.pick(groups);
  }

  /** Runs the body of a task that the policy's limits apply to. */
  void countInFlight(Action body) throws Exception {
    try {
      int count = inFlight.incrementAndGet();
      require(count <= policy.maxInFlight(), "maxInFlight was exceeded");
      require(count <= policy.maxContexts(), "maxContexts was exceeded");
      if (policy.isSerial()) {
        requireOneThread();
      }
      body.run();
    } finally {
      inFlight.decrementAndGet();
    }
  }

  /** Runs the body of a timer, which only a preset counts against its limit. */
  void runTimer(Action body) throws Exception {
    if (policy.isPreset()) {
      countInFlight(body);
    } else {
      body.run();
    }
  }

  private void requireOneThread() {
    Thread last = serialThread.getAndSet(Thread.currentThread());
    require(
        last == null || last == Thread.currentThread() || (isUserMode() && ending.hasFired()),
        "A serial scheduler changed its thread");
  }

  boolean isAtRest() {
    SchedulerMetrics metrics = scheduler.metrics();
    int waitingForTasks = policy.isSerial() && isUserMode() ? 1 : 0;
    return metrics.activeProcessors() == 0
        && metrics.queuedTasks() == 0
        && metrics.heldTasks() == 0
        && metrics.blockedContexts() <= waitingForTasks;
  }

  private void hear(Throwable failure) {
    Matcher dropped = INTERRUPTED_CLOSE.matcher(String.valueOf(failure.getMessage()));
    if (failure instanceof Planted planted) {
      planted.seen = true;
    } else if (dropped.matches()) {
      unnamedDrops.addAndGet(Integer.parseInt(dropped.group(1)));
    } else {
      Verdict.breach("The handler of " + scheduler + " heard of a failure", failure);
    }
  }

  void end(Ending how) {
    ending.fire();
    switch (how) {
      case SHUTDOWN -> scheduler.shutdown();
      case SHUTDOWN_NOW -> takeBack(scheduler.shutdownNow());
      case CLOSE -> close();
      case INTERRUPTED_CLOSE -> {
        Thread.currentThread().interrupt();
        close();
        require(Thread.interrupted(), "close lost an interrupt");
      }
      case CLOSE_FROM_WITHIN -> {
        try {
          scheduler.execute(scheduler::close);
        } catch (RejectedExecutionException fullOrEnded) {
          scheduler.shutdown();
        }
      }
    }
  }

  private void close() {
    try {
      scheduler.close();
      require(scheduler.isTerminated(), "close returned before termination");
    } catch (CloseTimeoutException late) {
      require(policy.closeTimeout().isPresent(), "close timed out without a timeout");
      takeBack(late.unstarted());
    }
  }

  /** Futures and messages have their own ways to say that they were cancelled. */
  static void takeBack(List<Runnable> unstarted) {
    for (Runnable task : unstarted) {
      if (task instanceof Errand errand) {
        errand.ticket().drop();
      } else if (task instanceof Future<?> future) {
        require(future.isCancelled(), "A future was handed back but not cancelled");
      }
    }
  }

  @Override
  public String toString() {
    return "%s %s, maxContexts %d, maxInFlight %d, maxQueued %d, stack %d KB"
        .formatted(
            policy,
            policy.kind()
                + (policy.isSerial() ? " serial" : policy.isPreset() ? " fixed pool" : "")
                + (policy.searchAlgorithm().isPresent() ? " with its own search" : ""),
            policy.maxContexts(),
            policy.maxInFlight(),
            policy.maxQueued(),
            policy.contextStackSize() >> 10)
        .replace(String.valueOf(SchedulerPolicy.UNLIMITED), "none");
  }
}
