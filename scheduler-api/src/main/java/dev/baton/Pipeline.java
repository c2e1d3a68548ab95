package dev.baton;

import dev.baton.pipeline.Plan;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collector;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Items that flow from a source through stages, all of which work at the same time. Only a bounded
 * number are in flight, and they arrive in the source's order. Items may be null.
 *
 * <p>A stage's <em>width</em> is how many of its calls may be under way at once.
 *
 * <ul>
 *   <li>Without one, the stage computes, on as many virtual processors as the scheduler has.
 *   <li>A width of 1 makes it serial: each call sees what the one before did, on whichever thread.
 *   <li>A greater width is for calls that block, which run as in {@link Context#blocking}.
 * </ul>
 *
 * <p>Each method that adds a stage returns a new pipeline, and nothing happens until {@code
 * forEach}, {@code collect} or {@code toList}. Those run it on {@link Scheduler#current()}. They
 * throw, and treat cancellation and interrupts, as {@link TaskGroup#await} does.
 */
public sealed interface Pipeline<T extends @Nullable Object> permits Plan {
  /**
   * Starts from an iterable, which is read by one task at a time and may block. However the run
   * ends, it closes a source that is {@link AutoCloseable}. If it fails, it closes a {@link
   * Channel} with that failure, so that its senders stop.
   */
  static <T extends @Nullable Object> Pipeline<T> from(Iterable<? extends T> source) {
    return Plan.from(source);
  }

  /** Starts from a stream, which the run closes. The stream's own steps run serially. */
  static <T extends @Nullable Object> Pipeline<T> from(Stream<? extends T> source) {
    return Plan.from(source);
  }

  /** Replaces each item with a function's result. */
  <R extends @Nullable Object> Pipeline<R> map(Mapper<? super T, ? extends R> mapper);

  /**
   * Like {@link #map(Mapper)}, with a width.
   *
   * @throws IllegalArgumentException if the width is less than 1, as for every stage
   */
  <R extends @Nullable Object> Pipeline<R> map(int width, Mapper<? super T, ? extends R> mapper);

  /** Keeps the items that pass a test. */
  Pipeline<T> filter(Mapper<? super T, Boolean> test);

  /** Like {@link #filter(Mapper)}, with a width. */
  Pipeline<T> filter(int width, Mapper<? super T, Boolean> test);

  /**
   * Replaces each item with the elements of a stream. That is read only as fast as the later stages
   * go, so it may be larger than memory, and is then closed.
   */
  <R extends @Nullable Object> Pipeline<R> flatMap(
      Mapper<? super T, ? extends Stream<? extends R>> mapper);

  /** Like {@link #flatMap(Mapper)}, with a width. */
  <R extends @Nullable Object> Pipeline<R> flatMap(
      int width, Mapper<? super T, ? extends Stream<? extends R>> mapper);

  /**
   * Gathers items in lists of this size; only the last may be shorter. It is for a stage that wants
   * lists, such as a bulk insert. Speed needs no batches.
   *
   * @throws IllegalArgumentException if the size is less than 1
   */
  Pipeline<List<T>> batch(int size);

  /** Like {@link #batch(int)}, but passes a shorter list on once its first item is this old. */
  Pipeline<List<T>> batch(int size, Duration maxDelay);

  /** Lets items overtake each other in all the stages, so that a slow one holds no others up. */
  Pipeline<T> unordered();

  /** Runs the pipeline into a serial action, and waits until every item has been through. */
  void forEach(ElementAction<? super T> action);

  /** Like {@link #forEach(ElementAction)}, with a width. */
  void forEach(int width, ElementAction<? super T> action);

  /** Runs the pipeline into one container of a collector. */
  <A extends @Nullable Object, R extends @Nullable Object> R collect(
      Collector<? super T, A, R> collector);

  /** Runs the pipeline into an unmodifiable list. */
  List<T> toList();
}
