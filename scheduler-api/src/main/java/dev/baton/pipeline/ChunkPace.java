package dev.baton.pipeline;

/**
 * How many items one job of a stage takes. This is the only part of a pipeline that adapts to how
 * long things take, and it has those times from the scheduler's clock.
 *
 * <p>Chunks grow while their jobs are brief and their results are taken soon. The second condition
 * keeps a quick source from reading far ahead of a slow stage, whose items may well be large.
 */
final class ChunkPace {
  static final int LARGEST = 1024;

  /** How long a job should take: enough to hide the run's lock, and a wake-up now and then. */
  private static final long JOB_NANOS = 200_000;

  /** How long after a job's start its last result should have been taken. */
  private static final long STAY_NANOS = 2_000_000;

  // At first, and after results were taken late, a backlog may be forming further on. So chunks do
  // not grow until this long has passed, or this many have been taken in time.
  private static final long HOLD_NANOS = 1_000_000;
  private static final int HOLD_CHUNKS = 64;

  /** An item that takes longer may have blocked, and is worth a thread switch in any case. */
  private static final long QUICK_ITEM_NANOS = 50_000;

  /** What one job did. */
  record Sample(int items, long startedAt, long nanos) {
    long itemsInOneJob() {
      return items * JOB_NANOS / Math.max(1, nanos);
    }
  }

  private int size = 1;
  private boolean quick = true;
  private long lateAt;
  private long timelyChunks;
  private long halvedAt;

  ChunkPace(long now) {
    lateAt = now;
    halvedAt = now;
  }

  int size() {
    return size;
  }

  boolean hasQuickItems() {
    return quick;
  }

  void jobEnded(Sample job) {
    quick = job.nanos <= job.items * QUICK_ITEM_NANOS;
    if (job.nanos > 2 * JOB_NANOS) {
      size = (int) Math.max(1, Math.min(size, job.itemsInOneJob()));
    }
  }

  void resultsTaken(Sample job, long now) {
    if (now - job.startedAt > STAY_NANOS) {
      lateAt = now;
      timelyChunks = 0;
      if (now - halvedAt > HOLD_NANOS) { // Once for all the chunks that one delay has held up.
        halvedAt = now;
        size = Math.max(1, size / 2);
      }
    } else if (++timelyChunks > HOLD_CHUNKS || now - lateAt > HOLD_NANOS) {
      size = (int) Math.max(size, Math.min(job.itemsInOneJob(), Math.min(2L * job.items, LARGEST)));
    }
  }
}
