package dev.baton.fork;

import dev.baton.internal.Host;
import org.jspecify.annotations.Nullable;

/**
 * What a dump shows of a task group. Any thread may take it, without a lock, so it may be late.
 *
 * @param failure what the group's wait is going to throw
 * @param cancelled whether the group itself is, and not only one around it
 * @param unfinished whether a wait for it would have to go on
 */
public record GroupState(
    @Nullable Host host, @Nullable Throwable failure, boolean cancelled, boolean unfinished) {

  public static GroupState of(ForkGroup group) {
    GroupLedger ledger = group.ledger;
    Throwable recorded = ledger == null ? null : ledger.round().failure;
    return new GroupState(
        group.host(),
        recorded != null ? recorded : group.unreported,
        ledger != null && ledger.cancellation.isCancelled(),
        ledger == null ? group.talliedTasks() > 0 : !ledger.isDone());
  }
}
