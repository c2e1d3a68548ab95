package dev.baton.resource;

import dev.baton.resource.allocation.Allocator;
import dev.baton.resource.allocation.Backlog;
import dev.baton.resource.allocation.Demand;
import dev.baton.resource.allocation.Machine;
import dev.baton.resource.allocation.Move;
import dev.baton.resource.allocation.Standing;
import dev.baton.resource.allocation.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the allocator's decisions. Whichever thread finds the rebalancer free does the work,
 * for everyone; the others leave a mark and go on, so that no thread waits for a lock.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Only the holder of `running` writes the counts.
final class Rebalancer {
  private final Monitor monitor;
  private final LongSupplier clock;
  private final AtomicBoolean running = new AtomicBoolean();
  private final AtomicInteger subscribers = new AtomicInteger();
  private final Set<SchedulerProxy> proxies = ConcurrentHashMap.newKeySet();
  private final Runnable deferred = new Deferred();
  private final Changes changes = new Changes();

  /** Set before `running` is tried, and read after it is cleared, so that no change goes unseen. */
  private volatile boolean stale;

  /** Whether a release must be followed by a rebalancing. True throughout one. */
  private volatile boolean contended;

  private volatile Machine machine;

  // Guarded by `running`.
  private final Roster roster = new Roster(changes);
  private boolean wasContended;

  Rebalancer(Machine machine, Monitor monitor, LongSupplier clock) {
    this.machine = machine;
    this.monitor = monitor;
    this.clock = clock;
  }

  void add(SchedulerProxy proxy) {
    monitor.enter(proxy);
    proxies.add(proxy);
    Deputy.addSchedulers(1);
    rebalanceAndWait(proxy);
  }

  void remove(SchedulerProxy proxy) {
    if (proxies.remove(proxy)) {
      Deputy.addSchedulers(-1);
    }
    rebalanceAndWait(proxy);
    monitor.leave(proxy);
  }

  void setMachine(Machine machine) {
    // Pairs with add(): a scheduler that this loop misses is described after the write.
    this.machine = machine;
    for (SchedulerProxy proxy : proxies) {
      changes.add(proxy.account.change);
    }
    lockAndRun(null);
  }

  void addSubscribers(int change) {
    subscribers.addAndGet(change);
    rebalance();
  }

  int cpusOn(int node) {
    return machine.allowedCpusOn(node);
  }

  /** How many accounts the next decision starts from. For a thread that rebalances. */
  int accountsInHand() {
    return roster.entered().size();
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

  /** Like {@link #rebalance()}, after a scheduler that may hold nothing has changed its wishes. */
  void rebalance(SchedulerProxy changed) {
    changes.add(changed.account.change);
    rebalance();
  }

  void rebalance(boolean answersRecall) {
    stale = true;
    if (!Priorities.isCallerLowered() || !Deputy.REBALANCER.runSoon(deferred)) {
      runWhileStale(answersRecall);
    }
  }

  private void runWhileStale(boolean answersRecall) {
    for (boolean first = true; stale && running.compareAndSet(false, true); first = false) {
      runAndUnlock(null, answersRecall && first);
    }
  }

  /** Rebalances before it returns, for callers whose change must then be in effect. */
  void rebalanceAndWait(SchedulerProxy changed) {
    // Listed, in case the heap is full. Entered as well, as a thread that is halfway through
    // listing it would make this call do nothing.
    changes.add(changed.account.change);
    lockAndRun(changed.account);
  }

  @SuppressWarnings("ThreadPriorityCheck") // The holder never blocks, but may need this CPU.
  private void lockAndRun(@Nullable Account changed) {
    if (Priorities.isCallerLowered() && Deputy.REBALANCER.runAndWait(() -> lockAndRun(changed))) {
      return;
    }
    while (!running.compareAndSet(false, true)) {
      try {
        Thread.yield();
      } catch (StackOverflowError tooDeep) {
        Thread.onSpinWait(); // A virtual thread cannot unmount a deep stack.
      }
    }
    runAndUnlock(changed, /* answersRecall= */ false);
    if (stale) {
      rebalance();
    }
  }

  private void runAndUnlock(@Nullable Account changed, boolean answersRecall) {
    Notices notices = null;
    try {
      stale = false;
      contended = true;
      notices = new Notices();
      changes.collect();
      if (changed != null) {
        roster.enter(changed);
      }
      while (decideAndApply(notices)) {
        // Moves change what schedulers hold, and so what they may ask for.
      }
      wasContended = roster.isAnyHungry();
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

  /** Returns whether another decision is needed. */
  private boolean decideAndApply(Notices notices) {
    long now = clock.getAsLong();
    Machine current = machine;
    // Subscribed threads cannot be recalled, so they must not take the last core.
    int cores = Math.max(1, current.budget() - subscribers.get());
    List<Backlog> backlogs = roster.gather(cores, now, notices);
    List<Demand> demands = describe(current, cores, now, notices);
    List<Standing> standings = Usage.update(usages(), demands, wasContended, now);
    List<Move> moves = Allocator.decide(current, cores, demands, standings, backlogs);
    if (moves.isEmpty()) {
      return roster.dismiss(demands);
    }
    // Grants come last: they renumber leases, and stand only if every idle core was still idle.
    if (takeBackAll(moves, now, notices)) {
      grantAll(moves, current, now, notices);
    }
    return true;
  }

  private List<Demand> describe(Machine current, int cores, long now, Notices notices) {
    List<Account> accounts = roster.entered();
    List<Demand> demands = new ArrayList<>(accounts.size());
    for (int i = 0; i < accounts.size(); i++) {
      demands.add(accounts.get(i).describe(current, cores, now, notices));
    }
    return demands;
  }

  private List<Usage> usages() {
    List<Account> accounts = roster.entered();
    List<Usage> usages = new ArrayList<>(accounts.size());
    for (int i = 0; i < accounts.size(); i++) {
      usages.add(accounts.get(i).usage);
    }
    return usages;
  }

  private void grantAll(List<Move> moves, Machine current, long now, Notices notices) {
    for (int i = 0; i < moves.size(); i++) {
      Move move = moves.get(i);
      if (move.isGrant()) {
        Account account = roster.entered().get(move.scheduler());
        account.proxy.overshoots += move.kind() == Move.Kind.OVERSHOOT ? 1 : 0;
        account.usage.granted();
        account.grant(current, move.target(), now, notices);
      }
    }
  }

  /** Returns false if a core that was to be taken as idle has become busy. */
  private boolean takeBackAll(List<Move> moves, long now, Notices notices) {
    boolean reclaimed = true;
    for (int i = 0; i < moves.size(); i++) {
      if (!moves.get(i).isGrant()) {
        reclaimed &= takeBack(moves.get(i), now, notices);
      }
    }
    return reclaimed;
  }

  private boolean takeBack(Move move, long now, Notices notices) {
    List<Account> accounts = roster.entered();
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
        beneficiary.usage.promised(now, holder.proxy.priority() > beneficiary.proxy.priority());
      }
    }
    return !idle || lease.hasEnded();
  }

  /** Made beforehand, so that a full heap cannot keep a rebalancing from being handed on. */
  private final class Deferred implements Runnable {
    @Override
    public void run() {
      runWhileStale(/* answersRecall= */ false);
    }
  }
}
