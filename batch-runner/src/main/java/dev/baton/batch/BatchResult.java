package dev.baton.batch;

import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What became of a run's jobs.
 *
 * @param unfinished jobs that were cut off, or were read but never started
 * @param succeededBefore jobs that an earlier run finished, and this one left alone
 * @param failedBefore jobs that failed in an earlier run, and this one left alone
 * @param failures the first hundred failures
 * @param skipped the names of the jobs that did not run because a prerequisite failed
 * @param values what each successful {@code Callable} returned, by job name
 * @param exceptions what each failed {@code Callable} threw, by job name
 * @param exitStatus what {@code baton run} exits with; 0 means success
 */
public record BatchResult(
    long succeeded,
    long failed,
    long unfinished,
    long succeededBefore,
    long failedBefore,
    List<Failure> failures,
    List<String> skipped,
    Map<String, Optional<Object>> values,
    Map<String, Throwable> exceptions,
    int exitStatus) {

  /**
   * A job whose last attempt failed.
   *
   * @param sequence its position in the input, from 1
   * @param title its name or, if it has none, its command
   * @param exitValue as in GNU parallel's job log: 0 after a signal, -1 if the runner ended the job
   * @param signal the signal that ended it, or 0
   * @param reason such as {@code exit 3} or {@code timed out after 50ms}
   */
  public record Failure(long sequence, String title, int exitValue, int signal, String reason) {}

  /**
   * What the named {@code Callable} returned.
   *
   * @throws NoSuchElementException if it did not succeed in this run
   */
  public <T> @Nullable T value(String name, Class<T> type) {
    Optional<Object> value = values.get(name);
    if (value == null) {
      throw new NoSuchElementException(
          "job " + name + " returned nothing in this run", exceptions.get(name));
    }
    return type.cast(value.orElse(null));
  }
}
