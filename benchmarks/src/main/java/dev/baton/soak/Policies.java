package dev.baton.soak;

import dev.baton.policy.Binding;
import dev.baton.policy.ChoreQueueKind;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.policy.SearchAlgorithm;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Random policies, over every key. */
final class Policies {
  static final long SMALL_STACK_BYTES = 256 << 10;

  private Policies() {}

  /** A roomy policy has no limit under which tasks that wait for each other could deadlock. */
  static SchedulerPolicy.Builder random(Dice dice, Machine machine, boolean roomy) {
    boolean serial = !roomy && dice.oneIn(5);
    SchedulerPolicy.Builder policy = SchedulerPolicy.builder();
    if (serial) {
      policy = SchedulerPolicy.serial().toBuilder();
    } else if (!roomy && dice.oneIn(3)) {
      policy = SchedulerPolicy.fixedPool(dice.size(8)).toBuilder();
    }
    chooseContexts(policy, dice, machine);
    chooseSearch(policy, dice);
    if (!serial) {
      chooseCores(policy, dice, machine);
    }
    if (!serial && !roomy) {
      chooseLimits(policy, dice);
    }
    if (!roomy && dice.oneIn(3)) {
      policy.maxContexts(dice.size(8));
    }
    if (dice.oneIn(6)) {
      policy.closeTimeout(dice.micros(20_000));
    }
    if (dice.oneIn(4)) {
      policy.propagator(new Baggage());
    }
    return policy;
  }

  /** Adds no limit on tasks, and allows so few cores that a few dozen tasks are many. */
  static SchedulerPolicy.Builder small(SchedulerPolicy base, Dice dice, Machine machine) {
    SchedulerPolicy.Builder policy = base.toBuilder().maxConcurrency(dice.size(4));
    chooseContexts(policy, dice, machine);
    chooseSearch(policy, dice);
    return policy;
  }

  private static void chooseContexts(SchedulerPolicy.Builder policy, Dice dice, Machine machine) {
    if (dice.oneIn(2) && machine.hasUserMode) {
      policy.kind(SchedulerKind.USER_MODE);
    }
    if (dice.oneIn(4)) {
      policy.contextStackSize(SMALL_STACK_BYTES);
    }
    if (dice.oneIn(2)) {
      policy.keepAlive(dice.oneIn(4) ? Duration.ZERO : dice.micros(50_000));
    }
  }

  private static void chooseSearch(SchedulerPolicy.Builder policy, Dice dice) {
    policy.protocol(dice.pick(SchedulingProtocol.values()));
    if (dice.oneIn(3)) {
      policy.choreQueue(dice.pick(ChoreQueueKind.values()));
    }
    if (dice.oneIn(4)) {
      policy.localContextCacheSize(dice.between(0, 2));
    }
    if (dice.oneIn(10)) {
      policy.searchAlgorithm(new AnyGroup());
    }
  }

  private static void chooseCores(SchedulerPolicy.Builder policy, Dice dice, Machine machine) {
    policy.weight(dice.size(10)).minConcurrency(dice.oneIn(5) ? 1 : 0);
    if (dice.oneIn(3)) {
      policy.maxConcurrency(dice.size(machine.cores() + 1)).progressFeedback(!dice.oneIn(5));
    }
    if (dice.oneIn(4)) {
      policy.oversubscriptionFactor(dice.between(2, 3));
    }
    if (dice.oneIn(4)) {
      policy.binding(dice.pick(Binding.values()));
    }
    if (dice.oneIn(6)) {
      policy.nodes(dice.pick(machine.nodes));
    }
  }

  private static void chooseLimits(SchedulerPolicy.Builder policy, Dice dice) {
    if (dice.oneIn(2)) {
      policy.maxInFlight(dice.size(8));
    }
    if (dice.oneIn(2)) {
      policy.maxQueued(dice.size(64));
      if (dice.oneIn(2)) {
        policy.queueTimeout(dice.oneIn(2) ? Duration.ZERO : dice.micros(2_000));
      }
    }
  }

  private static final class AnyGroup implements SearchAlgorithm {
    @Override
    public <G extends Candidate> G choose(List<G> ready) {
      return ready.get(ThreadLocalRandom.current().nextInt(ready.size()));
    }
  }
}
