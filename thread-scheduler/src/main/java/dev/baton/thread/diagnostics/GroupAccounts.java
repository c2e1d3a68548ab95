package dev.baton.thread.diagnostics;

import dev.baton.SchedulerMetrics.Group;
import dev.baton.groups.GroupMeter;
import dev.baton.groups.GroupQueues;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * A scheduler's groups, held weakly since a program may make one for each request; and the totals
 * of those that have been collected, so that the scheduler's never fall.
 */
final class GroupAccounts {
  /** A sample that is this old, in a group that is empty, has lost its task. */
  private static final long LOST_NANOS = 1_000_000_000;

  private final Set<Account> accounts = new HashSet<>();
  private final ReferenceQueue<GroupQueues> collected = new ReferenceQueue<>();
  private final GroupMeter ofCollected = new GroupMeter();

  /** Each name's groups summed, and all of them. */
  record Reading(List<Group> byName, Group total) {}

  private final class Account extends WeakReference<GroupQueues> {
    final GroupMeter meter;

    /** The most that has been reported. A reading that races with a charge comes out too low. */
    long busyNanos;

    Account(GroupQueues group) {
      super(group, collected);
      meter = group.meter;
    }
  }

  synchronized void add(GroupQueues group) {
    closeCollected();
    accounts.add(new Account(group));
  }

  private void closeCollected() {
    for (Reference<?> next = collected.poll(); next != null; next = collected.poll()) {
      Account account = (Account) next;
      account.meter.busyNanos.set(Math.max(account.busyNanos, account.meter.busyNanos.get()));
      ofCollected.addAll(account.meter);
      accounts.remove(account);
    }
  }

  synchronized List<GroupQueues> groups() {
    return accounts.stream().map(Account::get).filter(Objects::nonNull).toList();
  }

  /**
   * @param uncharged gives the busy time that the seats have yet to charge to each group
   */
  synchronized Reading read(Supplier<Map<GroupQueues, Long>> uncharged) {
    closeCollected();
    // Read before the seats, so that time which is charged meanwhile is not counted twice.
    Map<Account, Long> charged = new HashMap<>();
    accounts.forEach(account -> charged.put(account, account.meter.busyNanos.get()));
    Map<GroupQueues, Long> onSeats = uncharged.get();
    long now = System.nanoTime();

    Map<String, Snapshot.OfGroup> byName = new TreeMap<>();
    Snapshot.OfGroup total = Snapshot.OfGroup.ofCollected(ofCollected, ofCollected.busyNanos.get());
    for (Map.Entry<Account, Long> entry : charged.entrySet()) {
      Account account = entry.getKey();
      GroupQueues group = account.get();
      account.busyNanos =
          Math.max(account.busyNanos, entry.getValue() + onSeats.getOrDefault(group, 0L));
      if (group == null) {
        total = total.plus(Snapshot.OfGroup.ofCollected(account.meter, account.busyNanos));
      } else {
        Snapshot.OfGroup counts = read(group, account.busyNanos, now);
        byName.merge(group.name(), counts, Snapshot.OfGroup::plus);
        total = total.plus(counts);
      }
    }
    return new Reading(List.copyOf(byName.values()), total);
  }

  private static Snapshot.OfGroup read(GroupQueues group, long busyNanos, long now) {
    GroupMeter meter = group.meter;
    long queued = group.queuedTasks() + meter.awaitingRoom.get();
    if (queued == 0) {
      meter.forgetSamplesBefore(now - LOST_NANOS);
    }
    return new Snapshot.OfGroup(
        group.name(),
        group.policy().weight(),
        queued,
        group.runnableContexts(),
        queued == 0 ? 0 : meter.waitingNanos(now),
        busyNanos,
        meter);
  }
}
