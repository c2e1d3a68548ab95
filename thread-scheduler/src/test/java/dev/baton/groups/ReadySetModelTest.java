package dev.baton.groups;

import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Race;
import dev.baton.verification.Role;
import java.util.List;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

/** Searches drop idle members from a ready set while producers give them work. */
@ModelCheck
class ReadySetModelTest {
  private static final class Source extends ReadySet.Member {
    volatile boolean working;

    @Override
    boolean hasWork() {
      return working;
    }

    @Override
    boolean isIdle() {
      return !working;
    }
  }

  @Test
  void offerAgainstDelisting() {
    Explorer.checkRace(OfferAgainstDelisting.class, 600);
  }

  public static class OfferAgainstDelisting extends Race {
    final ReadySet<Source> set = new ReadySet<>();
    private final Source source = new Source();

    public OfferAgainstDelisting() {
      set.list(source);
      set.list(new Source());
    }

    @Role
    public void producer() {
      source.working = true;
      set.list(source);
      Explorer.require(set.first(null) == source, "a search after the offer finds the member");
    }

    @Role
    public void searcher() {
      set.first(null);
    }

    @Validate
    public void isListedUntilItIsIdle() {
      Explorer.require(set.takeTurn(null) == source, "the member is still found");
      source.working = false;
      Explorer.require(!set.hasWork(), "no work is left");
      Explorer.require(set.isEmpty(), "no listing is left");
    }
  }

  @Test
  void twoOffersAgainstDelisting() {
    Explorer.checkRace(TwoOffersAgainstDelisting.class, 600);
  }

  public static class TwoOffersAgainstDelisting extends OfferAgainstDelisting {
    @Role
    public void secondProducer() {
      producer();
    }
  }

  @Test
  void unlinkingAgainstUnlinking() {
    Explorer.checkRace(UnlinkingAgainstUnlinking.class, 600);
  }

  /** Two searches pass neighbouring idle members, while one more joins behind them. */
  public static class UnlinkingAgainstUnlinking extends Race {
    private final ReadySet<Source> set = new ReadySet<>();
    private final Source idle = new Source();
    private final Source busy = new Source();
    private final Source late = new Source();

    public UnlinkingAgainstUnlinking() {
      busy.working = true;
      List.of(idle, new Source(), busy, new Source()).forEach(set::list);
    }

    @Role
    public void fromTheStart() {
      Explorer.require(set.first(null) == busy, "a search from the start finds the busy member");
      set.firstAfter(busy, null);
    }

    @Role
    public void fromTheMiddle() {
      Explorer.require(set.firstAfter(idle, null) == busy, "so does one from an idle member");
      late.working = true;
      set.list(late);
    }

    @Validate
    public void keepsBoth() {
      Explorer.require(set.firstAfter(busy, null) == late, "the newcomer follows");
      Explorer.require(set.firstAfter(late, null) == busy, "the round comes back");
      Explorer.require(set.members().equals(List.of(busy, late)), "no other is left");
    }
  }
}
