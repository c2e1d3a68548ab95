package dev.baton.parallel;

import dev.baton.internal.ExecutionContext;
import dev.baton.internal.Failures;
import dev.baton.internal.ForkGroup;
import dev.baton.internal.Scopes;
import dev.baton.internal.Spin;
import dev.baton.parallel.Partitioning.Kind;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One run of a parallel loop.
 *
 * <p>The caller starts with the whole range as its {@link Share}, and runs it in chunks that grow
 * while they are quick. For as long as any iteration is unclaimed, one <em>helper</em> task is
 * queued; a helper that starts splits the largest share, and queues the next. So a loop makes tasks
 * only as fast as virtual processors come free. A loop that its {@link Pace} shows to be brief
 * queues none unless it overruns, or its caller blocks.
 */
final class Loop {
  /** Runs one chunk, in the way that {@link Chunk} shows. */
  interface Kernel {
    void run(InnerLoops loops, Chunk chunk) throws Exception;
  }

  /** Long enough to hide a claim, and short enough to answer recalls and cancellations promptly. */
  private static final long CHUNK_NANOS = 10_000;

  /** About what waking a worker costs its waker. */
  private static final long BRIEF_NANOS = 10_000;

  /** About what moving a range to another CPU costs. */
  private static final long STEAL_NANOS = 2_000;

  /** How much larger than the last a chunk may be. */
  private static final int GROWTH = 16;

  /** A chunk leaves this many times its size to thieves, in case its iterations turn costly. */
  private static final int RESERVE = 3;

  private static final int LARGEST_CHUNK = 1 << 30;
  private static final Share[] NO_SHARES = {};

  private final Partitioning partitioning;
  private final Kernel kernel;
  private final Pace pace;
  private final InnerLoops loops;
  private final ForkGroup group;
  private final AtomicBoolean helperQueued = new AtomicBoolean();
  private final Callable<?> helper;
  private volatile long horizon;

  /** Whether the caller is running the loop alone, in the hope that it ends soon. */
  private boolean brief;

  // Guarded by this once a helper is queued.
  private @Nullable Share listed;
  private Share[] dealt = NO_SHARES;
  private long busyNanos;

  private Loop(
      ExecutionContext context, long count, Partitioning partitioning, Pace pace, Kernel kernel) {
    this.partitioning = partitioning;
    this.kernel = kernel;
    this.pace = pace;
    this.loops = pace.loopsFor(count);
    this.horizon = count;
    this.group = ForkGroup.open(context);
    this.helper = context.propagating(this::help);
  }

  /**
   * Runs iterations 0 to {@code count - 1}, and waits for them.
   *
   * @param body the program's function, whose class tells this loop's past from that of others
   */
  static void run(long count, Partitioning partitioning, Object body, Kernel kernel) {
    if (count > 0) {
      Pace pace = Pace.of(body);
      Scopes.asGuest(context -> new Loop(context, count, partitioning, pace, kernel).lead(context));
    }
  }

  private void lead(ExecutionContext context) {
    long count = horizon;
    brief = partitioning.kind() == Kind.AUTOMATIC && pace.expectsWithin(count, BRIEF_NANOS);
    try (group) {
      Scopes.runAsTask(context, group, () -> work(context, firstShare(context, count), true));
      group.await();
    }
    if (horizon == count) {
      pace.record(count, busyNanos);
    }
  }

  private @Nullable Share firstShare(ExecutionContext context, long count) {
    if (partitioning.dealsRanges()) {
      deal(count, context.currentHost().virtualProcessorCount());
      return nextShare(context, 0);
    }
    Share share = list(new Share(this, context, 0, count));
    if (brief) {
      share.quantum = (int) (count / GROWTH) + 1;
    }
    return share;
  }

  private void deal(long count, int processors) {
    int ranges = (int) Math.min(count, Math.max(1, processors));
    dealt = new Share[ranges];
    long to = count;
    for (int range = ranges - 1; range >= 0; range--) {
      long from = to - to / (range + 1);
      dealt[range] = list(new Share(this, null, from, to));
      to = from;
    }
  }

  private @Nullable Void help() throws Exception {
    // Cleared before the shares are read, as whoever offers work reads it afterwards: either this
    // helper sees the offer, or another is queued.
    helperQueued.set(false);
    ExecutionContext context = ExecutionContext.current();
    work(context, nextShare(context, 0), false);
    return null;
  }

  private void work(ExecutionContext context, @Nullable Share first, boolean caller)
      throws Exception {
    for (Share share = first; share != null; ) {
      long nanos;
      try {
        nanos = drain(context, share, caller);
      } catch (Throwable failure) {
        share.abandon();
        throw failure;
      } finally {
        context.release(share);
      }
      if (brief && share.start == horizon) {
        busyNanos = nanos; // The caller has run everything, so there is nothing to look for.
        return;
      }
      share = nextShare(context, nanos);
    }
  }

  /** Runs a share's chunks, and returns how long they took. */
  private long drain(ExecutionContext context, Share share, boolean caller) throws Exception {
    if (!brief && !helperQueued.get() && (share.offered > 1 || richest() != null)) {
      forkHelper();
    }
    context.hold(share);
    long spent = 0;
    long began = System.nanoTime();
    while (share.claimChunk()) {
      if (caller && context.thread().isInterrupted()) {
        group.cancel();
      }
      if (context.checkpoint()) {
        throw Failures.cancelled();
      }
      if (!brief && share.offered > 0 && !helperQueued.get()) {
        forkHelper();
      }
      kernel.run(loops, share);
      long now = System.nanoTime();
      share.quantum = nextQuantum(share.quantum, share.offset, now - began);
      spent += now - began;
      began = now;
      if (brief && (spent > BRIEF_NANOS || share.quantum < share.offered / 2)) {
        brief = false;
      }
    }
    return spent;
  }

  private static int nextQuantum(int quantum, int ran, long nanos) {
    long fitting = ran * CHUNK_NANOS / Math.max(1, nanos);
    if (nanos > CHUNK_NANOS) {
      return (int) Math.max(1, fitting);
    }
    return (int) Math.max(quantum, Math.min(Math.min(fitting, (long) ran * GROWTH), LARGEST_CHUNK));
  }

  // Finding a share.

  /** Returns more iterations to run, or null if none is on offer. */
  private @Nullable Share nextShare(ExecutionContext context, long nanosSpent) {
    Share victim;
    synchronized (this) {
      busyNanos += nanosSpent;
      victim = chooseVictim(context);
    }
    for (; victim != null; victim = chooseVictim(context)) {
      letFinish(victim);
      synchronized (this) {
        Share stolen = victim.split(context);
        if (stolen != null) {
          return list(stolen);
        }
      }
    }
    return null;
  }

  private synchronized @Nullable Share chooseVictim(ExecutionContext context) {
    Homes homes = partitioning.homes();
    if (homes != null) {
      Share[] ranges = dealt;
      int range =
          homes.choose(
              ranges.length, index -> ranges[index].offered > 0, context.cpu(), context.node());
      if (range >= 0) {
        return ranges[range];
      }
    }
    return richest();
  }

  /** Returns the share with most on offer, if any, and forgets those that are exhausted. */
  private synchronized @Nullable Share richest() {
    Share richest = null;
    long most = 0;
    Share previous = null;
    for (Share share = listed; share != null; share = share.nextListed) {
      long offered = share.offered;
      if (offered != Share.EXHAUSTED) {
        previous = share;
      } else if (previous == null) {
        listed = share.nextListed;
      } else {
        previous.nextListed = share.nextListed;
      }
      if (offered > most) {
        most = offered;
        richest = share;
      }
    }
    return richest;
  }

  /** Gives an owner that is nearly done the time that a steal would take. */
  private static void letFinish(Share share) {
    if (share.offered < share.quantum * STEAL_NANOS / CHUNK_NANOS) {
      long start = System.nanoTime();
      while (System.nanoTime() - start < STEAL_NANOS) {
        Spin.pause();
      }
    }
  }

  private Share list(Share share) {
    share.nextListed = listed;
    listed = share;
    return share;
  }

  private void forkHelper() {
    if (helperQueued.compareAndSet(false, true)) {
      group.fork(helper);
    }
  }

  // What shares need.

  /** Queues a helper on behalf of a context that is not running, unless one is queued. */
  void postHelper(ExecutionContext stalled) {
    brief = false;
    if (helperQueued.compareAndSet(false, true)) {
      try {
        stalled.postTask(group, helper);
      } catch (RuntimeException | Error failure) {
        helperQueued.set(false);
        throw failure;
      }
    }
  }

  /** The first iteration that need not run. */
  long horizon() {
    return horizon;
  }

  synchronized void endAt(long iteration) {
    horizon = Math.min(horizon, iteration);
  }

  int chunkSize(long start, long left, int quantum) {
    long size =
        switch (partitioning.kind()) {
          case STATIC -> Integer.MAX_VALUE;
          case FIXED -> partitioning.alignment() - start % partitioning.alignment();
          case AUTOMATIC, AFFINITY ->
              brief ? quantum : Math.min(quantum, Math.max(1, left / (1 + RESERVE)));
        };
    return (int) Math.min(size, left);
  }

  /** Where to split a range so that the back part is not empty. */
  long middle(long from, long to) {
    long middle = from + (to - from) / 2;
    long aligned = middle - middle % partitioning.alignment();
    return aligned >= from ? aligned : middle;
  }

  /** Whether thieves may take from a share whose owner is running. */
  boolean isStealing() {
    return partitioning.kind() != Kind.STATIC;
  }

  /** Whether the loop chooses its chunks' sizes itself. */
  boolean isBalanced() {
    return partitioning.kind() == Kind.AUTOMATIC || partitioning.kind() == Kind.AFFINITY;
  }
}
