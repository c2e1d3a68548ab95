package dev.baton.resource;

import dev.baton.resource.allocation.Backlog;
import dev.baton.resource.allocation.Demand;
import java.util.Comparator;
import java.util.TreeSet;

/**
 * Schedulers of one priority that hold no core and wait for one of the same CPUs. Whatever the
 * allocator would do for one of them it would do sooner for the least served or, once that is
 * starving, the longest waiting, so a decision needs only those. Only the thread that rebalances
 * touches it.
 */
final class Waitlist {
  /** An account's place, with the values that it had when it joined. */
  static final class Place {
    final Waitlist list;
    private final Account account;
    private final int weight;
    private final double served;
    private final long since;
    private final long serial;

    private Place(Waitlist list, Account account, int weight) {
      this.list = list;
      this.account = account;
      this.weight = weight;
      this.served = account.usage.servedOrder();
      this.since = account.usage.waitingSince();
      this.serial = list.joined++;
    }
  }

  /** Not lambdas, which would slow a cold start. */
  enum Order implements Comparator<Place> {
    LEAST_SERVED,
    LONGEST_WAITING;

    @Override
    public int compare(Place a, Place b) {
      int order = this == LEAST_SERVED ? Double.compare(a.served, b.served) : 0;
      order = order != 0 ? order : Long.signum(a.since - b.since);
      return order != 0 ? order : Long.compare(a.serial, b.serial);
    }
  }

  private final boolean[] usable;
  private final int priority;
  private final TreeSet<Place> byService = new TreeSet<>(Order.LEAST_SERVED);
  private final TreeSet<Place> byWait = new TreeSet<>(Order.LONGEST_WAITING);
  private long weight;
  private long joined;

  Waitlist(Demand like) {
    usable = like.usable();
    priority = like.priority();
  }

  boolean isFor(Demand demand) {
    return demand.usable() == usable && demand.priority() == priority;
  }

  int size() {
    return byWait.size();
  }

  boolean isEmpty() {
    return byWait.isEmpty();
  }

  /** If this throws, the account has not joined. */
  void add(Account account, Demand demand) {
    Place place = new Place(this, account, demand.weight());
    byService.add(place);
    try {
      byWait.add(place);
    } catch (OutOfMemoryError noRoom) {
      byService.remove(place);
      throw noRoom;
    }
    weight += place.weight;
    account.place = place;
  }

  void remove(Place place) {
    byService.remove(place);
    byWait.remove(place);
    weight -= place.weight;
    place.account.place = null;
  }

  Account leastServed() {
    return byService.first().account;
  }

  Account longestWaiting() {
    return byWait.first().account;
  }

  long longestWait(long now) {
    return now - byWait.first().since;
  }

  Backlog describe() {
    return new Backlog(usable, priority, byWait.size(), weight);
  }
}
