package dev.baton.resource;

import dev.baton.resource.allocation.Allocator;
import dev.baton.resource.allocation.Demand;
import dev.baton.resource.allocation.Machine;
import dev.baton.resource.allocation.Move;
import dev.baton.resource.allocation.Standing;
import dev.baton.resource.allocation.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/**
 * Carries out the allocator's decisions. Whichever thread finds the rebalancer free does the work,
 * for everyone; the others leave a mark and go on, so that no thread waits for a lock.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Only the holder of `running` writes the counts.
final class Rebalancer {
  private final Topology topology;
  private final Monitor monitor;
  private final LongSupplier clock;
  private final AtomicBoolean running = new AtomicBoolean();
  private final AtomicInteger subscribers = new AtomicInteger();
  private final ConcurrentLinkedQueue<SchedulerProxy> arrivals = new ConcurrentLinkedQueue<>();

  /** Set before `running` is tried, and read after it is cleared, so that no change goes unseen. */
  private volatile boolean stale;

  /** Whether a release must be followed by a rebalancing. True throughout one. */
  private volatile boolean contended;

  private volatile Machine machine;
  private volatile SchedulerProxy[] proxies = new SchedulerProxy[0];

  // Guarded by `running`.
  private final List<Account> accounts = new ArrayList<>();
  private final List<Usage> usages = new ArrayList<>();
  private boolean wasContended;

  Rebalancer(Topology topology, Machine machine, Monitor monitor, LongSupplier clock) {
    this.topology = topology;
    this.machine = machine;
    this.monitor = monitor;
    this.clock = clock;
  }

  void add(SchedulerProxy proxy) {
    monitor.enter(proxy);
    arrivals.add(proxy);
    rebalanceAndWait();
  }

  void remove(SchedulerProxy proxy) {
    rebalanceAndWait();
    monitor.leave(proxy);
  }

  void setMachine(Machine machine) {
    this.machine = machine;
    rebalanceAndWait();
  }

  void addSubscribers(int change) {
    subscribers.addAndGet(change);
    rebalance();
  }

  int cpusOn(int node) {
    return machine.allowedCpusOn(node);
  }

  boolean isContended() {
    return contended;
  }

  boolean isAnyActive() {
    for (SchedulerProxy proxy : proxies) {
      if (proxy.active() > 0) {
        return true;
      }
    }
    return false;
  }

  void noteActivity() {
    monitor.noteActivity();
  }

  /** Sees to it that a rebalancing begins after this call did, on this thread or another. */
  void rebalance() {
    rebalance(/* answersRecall= */ false);
  }

  void rebalance(boolean answersRecall) {
    stale = true;
    for (boolean first = true; stale && running.compareAndSet(false, true); first = false) {
      runAndUnlock(answersRecall && first);
    }
  }

  /** Rebalances on this thread, for callers whose change must be in effect when they return. */
  @SuppressWarnings("ThreadPriorityCheck") // The holder never blocks, but may need this CPU.
  void rebalanceAndWait() {
    while (!running.compareAndSet(false, true)) {
      try {
        Thread.yield();
      } catch (StackOverflowError tooDeep) {
        Thread.onSpinWait(); // A virtual thread cannot unmount a deep stack.
      }
    }
    runAndUnlock(/* answersRecall= */ false);
    if (stale) {
      rebalance();
    }
  }

  private void runAndUnlock(boolean answersRecall) {
    Notices notices = null;
    try {
      notices = new Notices();
      stale = false;
      contended = true;
      updateAccounts(notices);
      while (decideAndApply(notices)) {
        // Moves change what schedulers hold, and so what they may ask for.
      }
      wasContended = isAnyHungry();
      contended = wasContended;
    } finally {
      // After an error `contended` stays set, so the monitor takes up the work.
      running.set(false);
      if (contended) {
        monitor.noteContention();
      }
      if (notices != null) {
        notices.deliver(answersRecall);
      }
    }
  }

  private void updateAccounts(Notices notices) {
    boolean changed = false;
    for (SchedulerProxy proxy = arrivals.poll(); proxy != null; proxy = arrivals.poll()) {
      Account account = new Account(proxy, topology);
      accounts.add(account);
      usages.add(account.usage);
      changed = true;
    }
    for (int i = accounts.size() - 1; i >= 0; i--) {
      if (accounts.get(i).proxy.closed) {
        accounts.remove(i).recallAll(clock.getAsLong(), notices);
        usages.remove(i);
        changed = true;
      }
    }
    if (changed) {
      SchedulerProxy[] current = new SchedulerProxy[accounts.size()];
      for (int i = 0; i < current.length; i++) {
        current[i] = accounts.get(i).proxy;
      }
      proxies = current;
    }
  }

  /** Returns whether anything moved. */
  private boolean decideAndApply(Notices notices) {
    long now = clock.getAsLong();
    Machine current = machine;
    // Subscribed threads cannot be recalled, so they must not take the last core.
    int cores = Math.max(1, current.budget() - subscribers.get());
    List<Demand> demands = new ArrayList<>(accounts.size());
    for (int i = 0; i < accounts.size(); i++) {
      demands.add(accounts.get(i).describe(current, cores, now, notices));
    }
    List<Standing> standings = Usage.update(usages, demands, wasContended, now);
    List<Move> moves = Allocator.decide(current, cores, demands, standings);

    // Grants come last: they renumber leases, and stand only if every idle core was still idle.
    boolean reclaimed = true;
    for (int i = 0; i < moves.size(); i++) {
      if (!moves.get(i).isGrant()) {
        reclaimed &= takeBack(moves.get(i), now, notices);
      }
    }
    for (int i = 0; reclaimed && i < moves.size(); i++) {
      Move move = moves.get(i);
      if (move.isGrant()) {
        Account account = accounts.get(move.scheduler());
        account.proxy.overshoots += move.kind() == Move.Kind.OVERSHOOT ? 1 : 0;
        account.usage.granted();
        account.grant(current, move.target(), now, notices);
      }
    }
    return !moves.isEmpty();
  }

  /** Returns false if a core that was to be taken as idle has become busy. */
  private boolean takeBack(Move move, long now, Notices notices) {
    Account holder = accounts.get(move.scheduler());
    Lease lease = holder.lease(move.target());
    lease.recall(now, notices);
    boolean idle = move.kind() == Move.Kind.RECLAIM;
    if (move.beneficiary() != Move.NOBODY && move.beneficiary() != move.scheduler()) {
      Account beneficiary = accounts.get(move.beneficiary());
      if (idle && lease.hasEnded()) {
        holder.proxy.coresLent++;
        beneficiary.proxy.coresBorrowed++;
      } else {
        beneficiary.usage.promised(now);
      }
    }
    return !idle || lease.hasEnded();
  }

  private boolean isAnyHungry() {
    for (int i = 0; i < accounts.size(); i++) {
      if (accounts.get(i).isHungry()) {
        return true;
      }
    }
    return false;
  }
}
