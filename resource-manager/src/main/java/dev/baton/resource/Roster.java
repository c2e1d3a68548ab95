package dev.baton.resource;

import dev.baton.resource.allocation.Allocator;
import dev.baton.resource.allocation.Backlog;
import dev.baton.resource.allocation.Demand;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the accounts that a decision is about, so that its cost follows the number of cores and
 * not that of schedulers. They are those that hold a core or have been promised one, a few whose
 * schedulers have just asked for something, and the front of each {@link Waitlist}. An idle
 * scheduler is in no list at all. Only the thread that rebalances touches it.
 *
 * <p>An account joins one list before it leaves another, so that a full heap cannot lose it.
 */
final class Roster {
  private static final int CHANGES_IN_A_DECISION = 8;

  private final Changes changes;
  private final List<Account> entered = new ArrayList<>();
  private final List<Waitlist> waitlists = new ArrayList<>();

  /** Those whom the decision in hand took from a waitlist. */
  private final List<Account> called = new ArrayList<>();

  Roster(Changes changes) {
    this.changes = changes;
  }

  /** The accounts of the decision in hand. */
  List<Account> entered() {
    return entered;
  }

  void enter(Account account) {
    if (!account.entered) {
      entered.add(account);
      account.entered = true;
    }
    Waitlist.Place place = account.place;
    if (place != null) {
      place.list.remove(place);
    }
  }

  /** Enters the accounts of the next decision, and returns those that go on waiting outside it. */
  List<Backlog> gather(int cores, long now, Notices notices) {
    called.clear();
    Account changed;
    for (int i = 0; i < CHANGES_IN_A_DECISION && (changed = changes.peek()) != null; i++) {
      enter(changed);
      changes.remove();
    }
    List<Backlog> backlogs = new ArrayList<>();
    for (int i = waitlists.size() - 1; i >= 0; i--) {
      if (waitlists.get(i).isEmpty()) {
        waitlists.remove(i);
      } else {
        enterFrontOf(waitlists.get(i), cores, now, backlogs);
      }
    }
    for (int i = entered.size() - 1; i >= 0; i--) {
      if (entered.get(i).proxy.closed) {
        entered.get(i).recallAll(now, notices);
        leave(i);
      }
    }
    return backlogs;
  }

  /**
   * After a decision that moved nothing, lets go of the accounts that the next one need not see.
   *
   * @return whether there are accounts that the decision should have seen
   */
  boolean dismiss(List<Demand> demands) {
    for (int i = entered.size() - 1; i >= 0; i--) {
      Account account = entered.get(i);
      Demand demand = demands.get(i);
      if (demand.holdings().isEmpty() && !account.usage.isPromised()) {
        if (demand.want() == Demand.Want.CORE) {
          waitlistFor(demand).add(account, demand);
        }
        leave(i);
      }
    }
    return changes.peek() != null || wasAnyCalledInVain();
  }

  /** Whether a scheduler waits for something that another could give up. */
  boolean isAnyHungry() {
    for (int i = 0; i < waitlists.size(); i++) {
      if (!waitlists.get(i).isEmpty()) {
        return true;
      }
    }
    for (int i = 0; i < entered.size(); i++) {
      if (entered.get(i).isHungry()) {
        return true;
      }
    }
    return false;
  }

  private void enterFrontOf(Waitlist waitlist, int cores, long now, List<Backlog> backlogs) {
    call(waitlist.leastServed());
    // Any sooner, it could be given a core that is due to one that the decision does not see.
    if (!waitlist.isEmpty()
        && waitlist.longestWait(now) >= Allocator.patience(waitlist.size(), cores)) {
      call(waitlist.longestWaiting());
    }
    if (!waitlist.isEmpty()) {
      backlogs.add(waitlist.describe());
    }
  }

  private void call(Account account) {
    enter(account);
    called.add(account);
  }

  /** A withdrawal is not announced, so it shows only at the front, where it may hide others. */
  private boolean wasAnyCalledInVain() {
    for (int i = 0; i < called.size(); i++) {
      if (called.get(i).place == null && !called.get(i).entered) {
        return true;
      }
    }
    return false;
  }

  private void leave(int index) {
    entered.remove(index).entered = false;
  }

  private Waitlist waitlistFor(Demand demand) {
    for (int i = 0; i < waitlists.size(); i++) {
      if (waitlists.get(i).isFor(demand)) {
        return waitlists.get(i);
      }
    }
    Waitlist waitlist = new Waitlist(demand);
    waitlists.add(waitlist);
    return waitlist;
  }
}
