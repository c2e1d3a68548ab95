package dev.baton.resource;

import dev.baton.policy.SchedulerPolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A real resource manager with make-believe schedulers, on one thread and a clock of its own. */
final class Simulation {
  static final long MILLISECOND = 1_000_000;
  static final long STEP = MILLISECOND / 4;

  final ResourceManager manager;
  final List<Player> players = new ArrayList<>();
  private long now;
  private long tickedAt;

  Simulation(Topology topology) {
    this(topology, null);
  }

  Simulation(Topology topology, @Nullable BudgetReader budgetReader) {
    manager = new ResourceManager(topology, budgetReader, false, () -> now);
  }

  static SchedulerPolicy.Builder policy() {
    return SchedulerPolicy.builder();
  }

  Player add(SchedulerPolicy.Builder policy) {
    Player player = new Player();
    player.proxy = manager.register(policy.build(), player);
    players.add(player);
    return player;
  }

  Player add() {
    return add(SchedulerPolicy.builder());
  }

  void run(long millis) {
    for (long end = now + millis * MILLISECOND; now < end; ) {
      step();
    }
  }

  void step() {
    now += STEP;
    players.forEach(Player::spend);
    if (now - tickedAt >= Monitor.TICK_NANOS) {
      tickedAt = now;
      manager.refreshBudget();
      if (manager.rebalancer().isContended()) {
        manager.rebalancer().rebalance();
      }
    }
    players.forEach(Player::finishChores);
    players.forEach(Player::ask);
  }

  int running() {
    return players.stream().mapToInt(player -> player.held.size()).sum();
  }

  void resetCounts() {
    for (Player player : players) {
      player.cpuTime = 0;
      player.recalls = 0;
      player.longestWait = 0;
    }
  }

  /** A scheduler with work for {@code wanted} virtual processors, in chores of equal length. */
  final class Player implements SchedulerClient {
    final List<VirtualProcessor> held = new ArrayList<>();
    SchedulerProxy proxy;
    int wanted;
    int preferredNode = SchedulerProxy.ANY_NODE;
    long choreLength = STEP;
    long cpuTime;
    long longestWait;
    int recalls;
    int handOvers;
    private long waited;
    private final Map<VirtualProcessor, Long> choreEnds = new HashMap<>();

    Player want(int processors) {
      wanted = processors;
      ask();
      return this;
    }

    Player flood() {
      return want(Integer.MAX_VALUE);
    }

    IdSet cpus() {
      return IdSet.copyOf(held.stream().map(VirtualProcessor::cpu).toList());
    }

    @Override
    public void granted(VirtualProcessor processor) {
      held.add(processor);
      handOvers += processor.isHandedOver() ? 1 : 0;
      choreEnds.put(processor, now + choreLength);
    }

    @Override
    public void recalled(VirtualProcessor processor) {
      recalls++;
    }

    private void spend() {
      cpuTime += STEP * held.size();
      waited = wanted > 0 && held.isEmpty() ? waited + STEP : 0;
      longestWait = Math.max(longestWait, waited);
    }

    private void finishChores() {
      if (held.size() >= wanted) {
        proxy.withdraw();
      }
      for (int i = held.size() - 1; i >= 0; i--) {
        VirtualProcessor processor = held.get(i);
        if (choreLength > STEP && now < choreEnds.get(processor)) {
          continue;
        }
        if (processor.isRecalled() || held.size() > wanted) {
          proxy.release(held.remove(i));
        } else if (choreLength > STEP) {
          choreEnds.put(processor, now + choreLength);
        }
      }
    }

    private void ask() {
      while (held.size() < wanted && !proxy.isRequesting()) {
        proxy.request(preferredNode);
      }
    }
  }
}
