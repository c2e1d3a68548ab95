package dev.baton.locks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.locks.LockQueue.Claim;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Waits;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class LockQueueTest {
  private final LockQueue queue = new LockQueue();

  private static ExecutionContext newContext() throws Exception {
    FutureTask<ExecutionContext> context = new FutureTask<>(ExecutionContext::current);
    new Thread(context).start();
    return context.get();
  }

  private Claim claim(ExecutionContext context, boolean shared) {
    return queue.claim(context, shared, Waits.FOREVER);
  }

  @Test
  void sleepingReadersOfABusyLockHoldUpNobodyAndAllGetIn() throws Exception {
    ExecutionContext running = newContext();
    ExecutionContext one = newContext();
    ExecutionContext other = newContext();
    // A round that follows a hand-over closely enough only invites.
    for (boolean invited = false; !invited; ) {
      Claim writer = claim(running, false);
      Claim first = claim(one, true);
      Claim second = claim(other, true);
      queue.withdraw(writer);
      invited = first.invited;

      Claim passing = claim(running, true);
      assertThat(passing.granted).isTrue();
      assertThat(first.isCalled() && queue.answer(first)).isTrue();
      assertThat(second.isCalled() && queue.answer(second)).isTrue();
      queue.withdraw(passing);
      queue.withdraw(first);
      queue.withdraw(second);
      assertThat(queue.word.isClosed()).isFalse();
      Waits.throwIfInterrupted();
    }
  }
}
