package dev.baton.thread.contexts;

/**
 * Decides how many tasks may be in flight while some of them are blocked. It tries twice as many,
 * and keeps that if more get finished; it tries half as many, and keeps that if no fewer do. While
 * none of the blocked tasks finishes it lets a few more in at a time, since those in flight may be
 * waiting for them. This is ConcRT's progress feedback, applied to blocking.
 *
 * <p>It reads no clock and touches no scheduler, and one thread at a time uses it.
 */
final class Governor {
  /**
   * What one look at a scheduler found.
   *
   * @param finished how many tasks have ever finished
   * @param unblocked how many of those had been blocked, and so made room for a queued one
   * @param inFlight tasks that run, or that are blocked without having said so
   * @param heldBack whether work is queued, and the limit has been reached with the help of blocked
   *     tasks
   * @param floor the least that the limit may be
   */
  record Reading(
      long now,
      long finished,
      long unblocked,
      int inFlight,
      boolean heldBack,
      int cores,
      int floor) {}

  private enum Trial {
    NONE,
    MORE,
    FEWER
  }

  private static final long MILLISECOND = 1_000_000;

  /** How long nothing must finish, or nothing be held back, before that counts. */
  private static final long PATIENCE_NANOS = 50 * MILLISECOND;

  private static final long LONGEST_PATIENCE_NANOS = 10_000 * MILLISECOND;

  // While nothing finishes, 200 more tasks a second.
  private static final int CREEP_STEP = 4;
  private static final long CREEP_NANOS = 20 * MILLISECOND;

  private static final long SHORTEST_WINDOW_NANOS = 5 * MILLISECOND;

  /** A gain that is not plain at once is measured over a window this many times as long. */
  private static final int CAREFUL = 4;

  // What twice the limit must multiply the rate by, to be kept whole or in part.
  private static final double PLAIN_GAIN = 1.4;
  private static final double SOME_GAIN = 1.1;

  /** How much of the rate half the limit must keep. */
  private static final double NO_LOSS = 0.9;

  // The pause after both directions have failed, which doubles each time.
  private static final long FIRST_PAUSE_NANOS = 250 * MILLISECOND;
  private static final long LONGEST_PAUSE_NANOS = 2_000 * MILLISECOND;

  /** A limit that has gone unused for this long comes down. */
  private static final long UNUSED_NANOS = 1_000 * MILLISECOND;

  /** Zero before the first reading. */
  private int limit;

  /** Whether tasks have lately been held back. Rates mean something only then. */
  private boolean pressed;

  private long heldBackAt;
  private boolean relieved;
  private int mostInFlight;
  private long mostInFlightSince;

  // Only tasks that had been blocked count here. A heartbeat or a stream of quick tasks would
  // otherwise hide that the blocked ones are waiting for a task that is held back.
  private long unblocked;
  private long unblockedAt;
  private long creptAt;

  /** The longest recent time between two tasks' ends. */
  private double longestGapNanos;

  private Trial trial = Trial.NONE;
  private Trial nextTrial = Trial.MORE;
  private int failedTrials;
  private long pauseNanos;
  private int limitBefore;
  private int mostInTrial;
  private double rateBefore;
  private long windowStart;
  private long finishedBeforeWindow;

  /** The limit before anything is known: each core may be replaced once. */
  static int initialLimit(int cores) {
    return 2 * cores;
  }

  /** Takes in a reading, and returns the limit. */
  int update(Reading reading) {
    if (limit == 0) {
      limit = initialLimit(reading.cores);
      mostInFlightSince = reading.now;
    }
    limit = Math.max(limit, reading.floor);
    if (trial == Trial.MORE && reading.inFlight > mostInTrial) {
      // On a slow machine the new room takes long to fill. Forgetting the trial meanwhile would
      // keep the doubled limit untested, again and again.
      mostInTrial = reading.inFlight;
      heldBackAt = reading.now;
    }
    if (pressed && relieved && reading.now - heldBackAt > PATIENCE_NANOS) {
      pressed = false;
      trial = Trial.NONE;
    }
    relieved = !reading.heldBack;
    if (reading.heldBack) {
      heldBackAt = reading.now;
      mostInFlightSince = reading.now;
    }
    if (pressed) {
      noteProgress(reading);
      if (reading.heldBack && hasStalled(reading.now)) {
        creep(reading);
      } else {
        judgeWindow(reading);
      }
    } else if (reading.heldBack) {
      beginPressure(reading);
    } else {
      shedUnused(reading);
    }
    return limit;
  }

  /** Tasks that have been blocked since before must not keep new ones from the cores. */
  private void beginPressure(Reading reading) {
    pressed = true;
    limit = Math.max(limit, reading.inFlight + reading.cores);
    unblocked = reading.unblocked;
    unblockedAt = reading.now;
    creptAt = reading.now;
    longestGapNanos = 0;
    startOver(reading, Trial.MORE);
  }

  private void shedUnused(Reading reading) {
    mostInFlight = Math.max(mostInFlight, reading.inFlight);
    if (reading.now - mostInFlightSince > UNUSED_NANOS) {
      int enough = 2 * Math.max(mostInFlight, reading.cores);
      limit = Math.max(reading.floor, Math.min(limit, enough));
      mostInFlight = 0;
      mostInFlightSince = reading.now;
    }
  }

  private void noteProgress(Reading reading) {
    long newly = reading.unblocked - unblocked;
    if (newly > 0) {
      double remembered = longestGapNanos * Math.exp(-(double) newly / limit);
      longestGapNanos = Math.max(remembered, (double) (reading.now - unblockedAt));
      unblocked = reading.unblocked;
      unblockedAt = reading.now;
    }
  }

  /** Slow tasks end far apart, and each gap between them must not pass for a deadlock. */
  private boolean hasStalled(long now) {
    double patience =
        Math.max(PATIENCE_NANOS, Math.min(3 * longestGapNanos, LONGEST_PATIENCE_NANOS));
    return now - unblockedAt > patience;
  }

  private void creep(Reading reading) {
    if (reading.now - creptAt >= CREEP_NANOS) {
      creptAt = reading.now;
      limit = trial == Trial.FEWER ? limitBefore : limit + CREEP_STEP;
      startOver(reading, trial == Trial.FEWER ? Trial.MORE : Trial.FEWER);
    }
  }

  private void startOver(Reading reading, Trial next) {
    nextTrial = next;
    failedTrials = 0;
    pauseNanos = 0;
    beginWindow(reading, Trial.NONE, limit);
  }

  private void beginWindow(Reading reading, Trial kind, int newLimit) {
    trial = kind;
    mostInTrial = reading.inFlight;
    limitBefore = limit;
    limit = newLimit;
    windowStart = reading.now;
    finishedBeforeWindow = reading.finished;
  }

  /** A window lasts until as many tasks have finished as were let in. */
  private void judgeWindow(Reading reading) {
    long count = reading.finished - finishedBeforeWindow;
    long nanos = reading.now - windowStart;
    double windows =
        Math.min(
            (double) count / Math.max(limit, limitBefore), (double) nanos / SHORTEST_WINDOW_NANOS);
    if (windows < 1) {
      return;
    }
    double rate = (double) count / (double) nanos;
    switch (trial) {
      case NONE -> {
        if (reading.heldBack && (failedTrials % 2 == 1 || nanos >= pauseNanos)) {
          tryNext(reading, rate);
        }
      }
      case MORE -> {
        double gain = rate / rateBefore;
        if (gain >= PLAIN_GAIN) {
          keep(reading, rate);
        } else if (windows >= CAREFUL) {
          giveUp(reading, gain < SOME_GAIN ? limitBefore : (int) Math.ceil(limitBefore * gain) + 1);
        }
      }
      case FEWER -> {
        // The first to finish are those that were let in before, so they say nothing.
        if (windows >= 2 && rate >= NO_LOSS * rateBefore) {
          keep(reading, Math.max(rate, rateBefore));
        } else if (windows >= 2) {
          giveUp(reading, limitBefore);
        }
      }
    }
  }

  private void keep(Reading reading, double rate) {
    failedTrials = 0;
    pauseNanos = 0;
    if (reading.heldBack) {
      tryNext(reading, rate);
    } else {
      beginWindow(reading, Trial.NONE, limit);
    }
  }

  private void tryNext(Reading reading, double rate) {
    rateBefore = rate;
    if (nextTrial == Trial.MORE) {
      beginWindow(reading, Trial.MORE, (int) Math.min(2L * limit, Integer.MAX_VALUE));
    } else if (limit > reading.floor) {
      beginWindow(reading, Trial.FEWER, Math.max(reading.floor, limit / 2));
    } else {
      giveUp(reading, limit);
    }
  }

  private void giveUp(Reading reading, int newLimit) {
    nextTrial = nextTrial == Trial.MORE ? Trial.FEWER : Trial.MORE;
    if (++failedTrials % 2 == 0) {
      pauseNanos = Math.max(FIRST_PAUSE_NANOS, Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS));
    }
    limit = newLimit;
    beginWindow(reading, Trial.NONE, newLimit);
  }
}
