package dev.baton.benchmarks.flow;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import kotlin.ResultKt;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import kotlinx.coroutines.Dispatchers;
import kotlinx.coroutines.channels.BufferOverflow;
import kotlinx.coroutines.channels.Channel;
import kotlinx.coroutines.channels.ChannelKt;

/**
 * Kotlin's channel on its default dispatcher. Each loop is the state machine that Kotlin's compiler
 * would make of it, which spares this module that compiler.
 */
final class Coroutines implements Exchange {
  @Override
  public long run(int capacity, int pairs, Integer[] elements) {
    Channel<Integer> channel = ChannelKt.Channel(capacity, BufferOverflow.SUSPEND, null);
    List<Loop> loops = new ArrayList<>();
    for (int pair = 0; pair < pairs; pair++) {
      loops.add(new Loop(elements.length, (index, self) -> channel.send(elements[index], self)));
      loops.add(new Loop(elements.length, (index, self) -> channel.receive(self)));
    }
    loops.forEach(loop -> loop.dispatched.resumeWith(Unit.INSTANCE));
    return loops.stream().mapToLong(loop -> loop.done.join()).sum();
  }

  private interface SuspendingCall {
    Object call(int index, Continuation<Object> self);
  }

  /** Makes so many calls, and sums those of their results that are numbers. */
  private static final class Loop implements Continuation<Object> {
    final CompletableFuture<Long> done = new CompletableFuture<>();
    final Continuation<Object> dispatched = Dispatchers.getDefault().interceptContinuation(this);
    private final int count;
    private final SuspendingCall body;
    private int begun;
    private long sum;

    Loop(int count, SuspendingCall body) {
      this.count = count;
      this.body = body;
    }

    @Override
    public CoroutineContext getContext() {
      return Dispatchers.getDefault();
    }

    @Override
    public void resumeWith(Object resumed) {
      ResultKt.throwOnFailure(resumed);
      Object result = resumed;
      while (result != IntrinsicsKt.getCOROUTINE_SUSPENDED()) {
        if (result instanceof Integer element) {
          sum += element;
        }
        if (begun == count) {
          done.complete(sum);
          return;
        }
        result = body.call(begun++, dispatched);
      }
    }
  }
}
