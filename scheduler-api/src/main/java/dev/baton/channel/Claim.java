package dev.baton.channel;

import dev.baton.internal.Handles;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Waiter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One sleep for some transfers. A partner who chooses one of them and the sleeper who gives up race
 * on a single CAS, so no element is handed to a wait that has timed out or been cancelled.
 */
final class Claim extends Waiter {
  private static final VarHandle DECISION =
      Handles.field(MethodHandles.lookup(), "decision", Object.class);

  /** Null, then the chosen transfer, or this claim itself if it was withdrawn. */
  private volatile @Nullable Object decision;

  Claim(ExecutionContext context, Object subject) {
    super(context, subject);
  }

  boolean isOpen() {
    return decision == null;
  }

  /** If this succeeds, the caller must wake the sleeper. */
  boolean choose(Transfer transfer) {
    return DECISION.compareAndSet(this, (Object) null, (Object) transfer);
  }

  /** Ends the wait, and returns the transfer that was chosen before that, if any. */
  @Nullable Transfer withdraw() {
    if (isOpen()) {
      DECISION.compareAndSet(this, (Object) null, (Object) this);
    }
    return decision instanceof Transfer chosen ? chosen : null;
  }
}
