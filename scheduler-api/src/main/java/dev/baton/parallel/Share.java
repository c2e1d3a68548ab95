package dev.baton.parallel;

import dev.baton.internal.ExecutionContext;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One context's part of a loop. The owner takes chunks from the front, and thieves take from the
 * back, so what the owner runs is always one unbroken range.
 *
 * <pre>
 *   ... run | start    chunk | next    unclaimed | end
 * </pre>
 */
final class Share extends Chunk {
  /** As {@link #offered}: nothing, now or later. */
  static final long EXHAUSTED = -1;

  /** How many iterations thieves may take. Written under the lock, for reading without it. */
  volatile long offered;

  /** The next in the loop's list, whose lock guards this. */
  @Nullable Share nextListed;

  /** How many iterations the owner would like in a chunk. Thieves read it only as a hint. */
  int quantum = 1;

  private final Loop loop;
  private final @Nullable ExecutionContext owner;

  // Guarded by this, as are writes to start, first and limit.
  private long next;
  private long end;
  private boolean attended;
  private int looks;
  private int blockedLooks;

  /** A share without an owner waits for a thief to take it whole. */
  Share(Loop loop, @Nullable ExecutionContext owner, long from, long to) {
    this.loop = loop;
    this.owner = owner;
    start = from;
    next = from;
    end = to;
    attended = owner != null;
    publishOffer();
  }

  /** Owner: ends the last chunk where the kernel stopped, and begins another if any is left. */
  synchronized boolean claimChunk() {
    if (position() > end) {
      // Both are known exactly here, whatever the racy accesses that cut the chunk short saw.
      throw new InternalError(
          "This JVM ran a loop past the point where it was cut short, so iterations may have run twice");
    }
    start = position();
    end = Math.max(start, Math.min(end, loop.horizon()));
    int size = loop.chunkSize(start, end - start, quantum);
    first = loop.indexOf(start);
    index = first;
    limit = first + size;
    next = start + size;
    attended = true;
    looks = 0;
    blockedLooks = 0;
    publishOffer();
    return size > 0;
  }

  /** Owner: gives up what is left, so that nobody is called to a loop that has ended. */
  synchronized void abandon() {
    start = end;
    next = end;
    publishOffer();
  }

  /** Takes the back half of what is unclaimed, or all of it if the owner is not running. */
  synchronized @Nullable Share split(ExecutionContext thief) {
    if (offered <= 0) {
      return null;
    }
    long cut = attended ? loop.partitioning.middle(next, end) : next;
    Share stolen = new Share(loop, thief, cut, end);
    end = stolen.start;
    publishOffer();
    return stolen;
  }

  @Override
  void endLoopAt(long iteration) {
    loop.endAt(iteration);
  }

  @Override
  protected synchronized void handBack() {
    if (isDivisible()) {
      limit = first;
      next = Math.min(next, position() + 1);
    }
    attended = false;
    publishOffer();
    callForHelp();
  }

  @Override
  protected synchronized boolean inspect(Predicate<Thread> seemsBlocked) {
    if (offered == EXHAUSTED || owner == null) {
      return false;
    }
    if (looks++ == 0) {
      return true;
    }
    // This chunk has lasted from one look to the next, which is far longer than was intended.
    if (loop.partitioning.balances() && isDivisible()) {
      limit = first;
    }
    if (attended && seemsBlocked.test(owner.thread()) && isHeldUp(owner.thread())) {
      handBack();
    } else {
      callForHelp();
    }
    return true;
  }

  /**
   * Whether the owner is certain to run nothing after the iteration that its index shows. Being off
   * the CPU is not enough: a page fault or the collector can stop a loop that makes no call.
   */
  private boolean isHeldUp(Thread thread) {
    if (!isDivisible()) {
      return true;
    }
    if (Integer.bitCount(++blockedLooks) != 1) {
      return false; // Stack traces are costly, so each failure doubles the wait for the next try.
    }
    // The JVM synchronises with a thread to take its stack trace. After the first, the owner's next
    // read of the limit sees this store; after the second, this sees the owner's latest index.
    limit = first;
    StackTraceElement[] stack = thread.getStackTrace();
    boolean inCall =
        (stack.length > 0 && stack[0].isNativeMethod())
            || thread.getState() != Thread.State.RUNNABLE;
    return inCall && thread.getStackTrace().length > 0;
  }

  /** Under the lock: the owner is then still in the loop, so the loop's group is still open. */
  private void callForHelp() {
    if (offered > 0 && owner != null) {
      loop.postHelper(owner);
    }
  }

  /** Whether the chunk has iterations that could be taken back. */
  private boolean isDivisible() {
    return next - start > 1 && !loop.hasWholeChunks();
  }

  private void publishOffer() {
    if (next == end && !(attended && isDivisible())) {
      offered = EXHAUSTED;
    } else {
      offered = attended && !loop.partitioning.steals() ? 0 : end - next;
    }
  }
}
