package dev.baton.resource;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Race;
import dev.baton.verification.Role;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

/** One core changes hands between two schedulers. */
@ModelCheck
class HandOverModelTest {
  static final class Client implements SchedulerClient {
    final SchedulerProxy proxy;
    VirtualProcessor held;
    int grants;

    Client(ResourceManager manager) {
      proxy = manager.register(SchedulerPolicy.defaults(), this);
    }

    @Override
    public void granted(VirtualProcessor processor) {
      held = processor;
      grants++;
    }

    @Override
    public void recalled(VirtualProcessor processor) {}

    void request() {
      proxy.request(SchedulerProxy.ANY_NODE);
    }

    void release() {
      VirtualProcessor processor = held;
      held = null;
      proxy.release(processor);
    }
  }

  abstract static class OwnerAndRival extends Race {
    private final ResourceManager manager = StillManagers.ofOneCore();
    final Client owner = new Client(manager);
    final Client rival = new Client(manager);

    OwnerAndRival() {
      owner.request();
    }
  }

  @Test
  void releaseAgainstOwnRequest() {
    Explorer.checkRace(ReleaseAgainstOwnRequest.class, 200);
  }

  public static class ReleaseAgainstOwnRequest extends OwnerAndRival {
    @Role
    public void release() {
      owner.release();
    }

    @Role
    public void request() {
      owner.request();
    }

    @Validate
    public void isGrantedAgain() {
      Explorer.require(owner.grants == 2 && owner.proxy.active() == 1, "one more grant");
    }
  }

  @Test
  void releaseAgainstRivalsRequest() {
    Explorer.checkRace(ReleaseAgainstRivalsRequest.class, 200);
  }

  public static class ReleaseAgainstRivalsRequest extends OwnerAndRival {
    @Role
    public void release() {
      owner.release();
    }

    @Role
    public void request() {
      rival.request();
    }

    @Validate
    public void rivalHoldsTheCore() {
      Explorer.require(rival.grants == 1 && owner.proxy.active() == 0, "the rival holds the core");
    }
  }

  @Test
  void twoRequestsForAnIdleCore() {
    Explorer.checkRace(TwoRequestsForAnIdleCore.class, 200);
  }

  public static class TwoRequestsForAnIdleCore extends OwnerAndRival {
    public TwoRequestsForAnIdleCore() {
      owner.release();
    }

    @Role
    public void ownerRequests() {
      owner.request();
    }

    @Role
    public void rivalRequests() {
      rival.request();
    }

    @Validate
    public void theyTakeTurns() {
      Explorer.require((owner.held == null) != (rival.held == null), "exactly one holds the core");
      Client loser = owner.held == null ? owner : rival;
      (loser == owner ? rival : owner).release();
      Explorer.require(loser.held != null, "the other is next");
    }
  }

  @Test
  void withdrawAgainstGrant() {
    Explorer.checkRace(WithdrawAgainstGrant.class, 200);
  }

  public static class WithdrawAgainstGrant extends OwnerAndRival {
    public WithdrawAgainstGrant() {
      rival.request();
    }

    @Role
    public void release() {
      owner.release();
    }

    @Role
    public void withdrawAndAskAgain() {
      if (rival.proxy.withdraw()) {
        rival.request();
      }
    }

    @Validate
    public void isGrantedOnce() {
      Explorer.require(rival.grants == 1 && !rival.proxy.isRequesting(), "one grant");
    }
  }
}
