package dev.baton.parallel;

import dev.baton.fork.ForkGroup;
import dev.baton.fork.Scopes;
import dev.baton.internal.Spin;
import dev.baton.parallel.Partitioning.Kind;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One run of a parallel loop.
 *
 * <p>The caller starts with the whole range as its {@link Share}, and runs it in chunks that grow
 * while they are quick. For as long as any iteration is unclaimed, one <em>helper</em> task is
 * queued; a helper that starts splits the largest share, and queues the next. So a loop makes tasks
 * only as fast as virtual processors come free, and never more than its {@link Width}. A loop that
 * its {@link Pace} shows to be brief queues none unless it overruns.
 */
final class Loop {
  /** Runs the iterations of one chunk. */
  interface Kernel {
    void run(InnerLoops loops, Chunk chunk) throws Exception;
  }

  /** About what waking a worker costs its waker. */
  private static final long BRIEF_NANOS = 10_000;

  /** About what moving a range to another CPU costs. */
  private static final int STEAL_NANOS = 2_000;

  private static final Share[] NO_SHARES = {};

  final Partitioning partitioning;

  private final int origin;
  private final long count;
  private final Kernel kernel;
  private final ChunkSizes sizes;
  private final Pace pace;
  private final Width width;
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
  private long iterationsRun;
  private long busyNanos;

  private Loop(
      ExecutionContext context,
      int origin,
      long count,
      Partitioning partitioning,
      Width width,
      Pace pace,
      Kernel kernel) {
    this.width = width;
    this.origin = origin;
    this.count = count;
    this.partitioning = partitioning;
    this.kernel = kernel;
    this.pace = pace;
    this.sizes = new ChunkSizes(partitioning, pace, count);
    this.loops = pace.loopsFor(count);
    this.horizon = count;
    this.brief = partitioning.kind() == Kind.AUTOMATIC && count <= pace.iterationsIn(BRIEF_NANOS);
    this.group = ForkGroup.open(context);
    this.helper = this::help;
  }

  /**
   * Runs iterations 0 to {@code count - 1}, and waits for them.
   *
   * @param origin the index of iteration 0
   * @param body the program's function, whose class tells this loop's past from that of others
   */
  static void run(int origin, long count, Partitioning partitioning, Object body, Kernel kernel) {
    if (count > 0) {
      Scopes.asGuest(
          context -> {
            Width width = new Width(partitioning, context.currentHost());
            Pace pace = Pace.of(body, context);
            new Loop(context, origin, count, partitioning, width, pace, kernel).lead(context);
          });
    }
  }

  /** Runs a loop over one part of a collection. The caller has a place in the width. */
  static void runWithin(Width width, int length, Object body, Kernel kernel) {
    if (length > 0) {
      ExecutionContext context = ExecutionContext.current();
      new Loop(context, 0, length, Partitioning.AUTOMATIC, width, Pace.of(body, context), kernel)
          .lead(context);
    }
  }

  /** Runs a loop over the indexes of an array or a list. */
  static void run(int length, Object body, Kernel kernel) {
    run(0, length, Partitioning.AUTOMATIC, body, kernel);
  }

  private void lead(ExecutionContext context) {
    try (group) {
      Scopes.runAsTask(context, group, () -> work(context, firstShare(context), true));
      group.await();
    }
    pace.record(Math.max(1, iterationsRun), busyNanos);
  }

  private @Nullable Share firstShare(ExecutionContext context) {
    if (!partitioning.dealsRanges()) {
      return list(new Share(this, /* owned= */ true, 0, count));
    }
    deal(context.currentHost().virtualProcessorCount());
    return nextShare(context);
  }

  private void deal(int processors) {
    int ranges = (int) Math.min(count, Math.max(1, processors));
    dealt = new Share[ranges];
    long to = count;
    for (int range = ranges - 1; range >= 0; range--) {
      long from = to - to / (range + 1);
      dealt[range] = list(new Share(this, /* owned= */ false, from, to));
      to = from;
    }
  }

  private @Nullable Void help() throws Exception {
    // Cleared before the shares are read, as whoever offers work reads it afterwards: either this
    // helper sees the offer, or another is queued.
    helperQueued.set(false);
    ExecutionContext context = ExecutionContext.current();
    width.runAsHelper(context, () -> work(context, nextShare(context), false));
    width.leavePlace();
    return null;
  }

  private void work(ExecutionContext context, @Nullable Share first, boolean caller)
      throws Exception {
    for (Share share = first; share != null; share = nextShare(context)) {
      long from = share.start;
      long nanos;
      try {
        nanos = drain(context, share, caller);
      } catch (Throwable failure) {
        share.abandon();
        throw failure;
      }
      if (from == 0 && share.start == count) {
        account(count, nanos); // Nobody else had a share, so there is nothing to look for.
        return;
      }
      synchronized (this) {
        account(share.start - from, nanos);
      }
    }
  }

  private void account(long iterations, long nanos) {
    iterationsRun += iterations;
    busyNanos += nanos;
  }

  /** Runs a share's chunks, and returns how long they took. */
  private long drain(ExecutionContext context, Share share, boolean caller) throws Exception {
    if (count > 1 && wantsHelper() && (share.offered > 1 || richest() != null)) {
      forkHelper();
    }
    share.quantum = sizes.firstQuantum(brief);

    long spent = 0;
    long began = context.measuredNanos();
    while (share.claimChunk()) {
      if (caller && context.thread().isInterrupted()) {
        group.cancel();
      }
      if (context.checkpoint()) {
        throw Failures.cancelled();
      }
      if (share.offered > 0 && wantsHelper()) {
        forkHelper();
      }
      kernel.run(loops, share);
      long now = context.measuredNanos();
      share.quantum = sizes.nextQuantum(share.quantum, share.limit - share.first, now - began);
      spent += now - began;
      began = now;
      if (brief && (spent > BRIEF_NANOS || share.quantum < share.offered / 2)) {
        brief = false;
      }
    }
    return spent;
  }

  // Finding a share.

  /** Returns more iterations to run, or null if none is on offer. */
  private @Nullable Share nextShare(ExecutionContext context) {
    for (Share victim = chooseVictim(context); victim != null; victim = chooseVictim(context)) {
      letFinish(victim);
      synchronized (this) {
        Share stolen = victim.split();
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
      if (offered > 0) {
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
    if (share.offered < (long) share.quantum * STEAL_NANOS / ChunkSizes.CHUNK_NANOS) {
      Spin.forNanos(STEAL_NANOS);
    }
  }

  private Share list(Share share) {
    share.nextListed = listed;
    listed = share;
    return share;
  }

  private boolean wantsHelper() {
    return !brief && !helperQueued.get() && width.hasRoom();
  }

  private void forkHelper() {
    if (!helperQueued.compareAndSet(false, true)) {
      return;
    }
    if (width.tryTakePlace()) {
      group.fork(helper);
    } else {
      helperQueued.set(false);
    }
  }

  // What shares need.

  /** The first iteration that need not run. */
  long horizon() {
    return horizon;
  }

  synchronized void endAt(long iteration) {
    horizon = Math.min(horizon, iteration);
  }

  int chunkSize(long start, long left, int quantum) {
    return sizes.sizeAt(start, left, quantum, brief);
  }

  /** The index of a chunk's first iteration. */
  int indexOf(long start) {
    return count <= Integer.MAX_VALUE - (long) origin ? origin + (int) start : 0;
  }
}
