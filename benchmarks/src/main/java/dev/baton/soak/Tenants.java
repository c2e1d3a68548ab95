package dev.baton.soak;

import dev.baton.ScheduleGroup;
import dev.baton.policy.GroupPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A schedule group with a policy, which changes while it works, and which may be cancelled. */
final class Tenants {
  private Tenants() {}

  static void perform(Play play, Dice dice) {
    int limit = dice.size(6);
    AtomicInteger running = new AtomicInteger();
    ScheduleGroup tenant = play.scheduler.createGroup(anyPolicy(limit, dice));
    List<Ticket> tickets = new ArrayList<>();
    for (int left = dice.size(400); left > 0; left--) {
      Dice own = dice.split();
      tickets.add(play.execute(tenant, () -> Pastimes.withinLimit(running, limit, own)));
      if (dice.oneIn(40)) {
        tenant.setPolicy(anyPolicy(limit, dice));
      }
    }
    if (dice.oneIn(3)) {
      play.disturbance.fire();
      Venue.takeBack(tenant.cancel());
    }
    play.awaitSettled(tickets);
  }

  private static GroupPolicy anyPolicy(int mostInFlight, Dice dice) {
    GroupPolicy policy =
        GroupPolicy.named("tenant").weight(dice.size(10)).maxInFlight(dice.size(mostInFlight));
    return dice.oneIn(2) ? policy.maxQueued(dice.size(64)) : policy;
  }
}
