package dev.baton.groups;

import dev.baton.policy.ChoreQueueKind;
import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Race;
import dev.baton.verification.Role;
import java.util.List;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

/** Searches drop idle groups from the ready set while producers give them work. */
@ModelCheck
class ReadySetModelTest {
  @Test
  void offerAgainstDelisting() {
    Explorer.checkRace(OfferAgainstDelisting.class, 600, "dev.baton.groups.fifo.");
  }

  public static class OfferAgainstDelisting extends Race {
    private final SchedulingRing ring =
        new SchedulingRings(List.of(0), (from, to) -> 0, ChoreQueueKind.SEGMENTED).first();
    private final GroupQueues group = ring.createGroup("idle", GroupQueues.ANYWHERE);

    public OfferAgainstDelisting() {
      ring.groups.list(group);
    }

    @Role
    public void producer() {
      group.offer(() -> {});
      Explorer.require(ring.findWork() == group, "a search after the offer finds the group");
    }

    @Role
    public void searcher() {
      ring.findWork();
    }

    @Validate
    public void isListedUntilItIsEmpty() {
      while (group.hasWork()) {
        Explorer.require(ring.findWork() == group, "the group is still found");
        group.fifo.poll();
      }
      Explorer.require(ring.findWork() == null, "no work is left");
      Explorer.require(ring.groups.after(ring.defaultGroup().id) == null, "no listing is left");
    }
  }

  @Test
  void twoOffersAgainstDelisting() {
    Explorer.checkRace(TwoOffersAgainstDelisting.class, 600, "dev.baton.groups.fifo.");
  }

  public static class TwoOffersAgainstDelisting extends OfferAgainstDelisting {
    @Role
    public void secondProducer() {
      producer();
    }
  }
}
