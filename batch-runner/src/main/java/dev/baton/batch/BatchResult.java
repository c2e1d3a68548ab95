package dev.baton.batch;

import dev.baton.batch.spec.FailedJob;
import dev.baton.batch.spec.Totals;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** What became of a run's jobs. Immutable. */
public sealed interface BatchResult permits Totals {
  /** How many jobs succeeded in this run. */
  long succeeded();

  /** How many jobs failed in this run, at their last attempt. */
  long failed();

  /** How many jobs were cut off, or were read but never started. */
  long unfinished();

  /** How many jobs succeeded in an earlier run, and were left alone. */
  long succeededBefore();

  /** How many jobs failed in an earlier run, and were left alone. */
  long failedBefore();

  /** The first hundred failures. */
  List<Failure> failures();

  /** The names of the jobs that did not run because a prerequisite failed. */
  List<String> skipped();

  /**
   * What the named {@code Callable} returned.
   *
   * @throws NoSuchElementException if it did not succeed in this run
   */
  <T> @Nullable T value(String name, Class<T> type);

  /** What each failed {@code Callable} threw, by job name. */
  Map<String, Throwable> exceptions();

  /** What {@code baton run} exits with; 0 means success. */
  int exitStatus();

  /** A job whose last attempt failed. */
  sealed interface Failure permits FailedJob {
    /** Its position in the input, from 1. */
    long sequence();

    /** Its name or, if it has none, its command. */
    String title();

    /** As in GNU parallel's job log: 0 after a signal, -1 if the runner ended the job. */
    int exitValue();

    /** The signal that ended it, or 0. */
    int signal();

    /** Such as {@code exit 3} or {@code timed out after 50ms}. */
    String reason();
  }
}
