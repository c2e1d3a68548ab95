package dev.baton.pipeline;

import static java.util.Objects.requireNonNull;

import dev.baton.Channel;
import dev.baton.ElementAction;
import dev.baton.Mapper;
import dev.baton.Pipeline;
import dev.baton.parallel.Partitioning;
import dev.baton.waiting.Failures;
import dev.baton.waiting.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Spliterator;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A pipeline's description, which never changes. Below this class, items have no static type. */
public final class Plan<T extends @Nullable Object> implements Pipeline<T> {
  /** As a width: one call for each virtual processor. */
  static final int EVERY_PROCESSOR = 0;

  /**
   * One stage.
   *
   * @param function the program's, whose class tells this stage's past from that of others
   * @param step makes the step for one run
   */
  record Part(int width, Object function, Supplier<Step> step) {}

  private final Object source;
  private final List<Part> parts;
  private final boolean ordered;

  private Plan(Object source, List<Part> parts, boolean ordered) {
    this.source = source;
    this.parts = parts;
    this.ordered = ordered;
  }

  public static <T extends @Nullable Object> Pipeline<T> from(Iterable<? extends T> source) {
    return reading(requireNonNull(source, "source"), source::spliterator);
  }

  public static <T extends @Nullable Object> Pipeline<T> from(Stream<? extends T> source) {
    return reading(requireNonNull(source, "source"), () -> source.sequential().spliterator());
  }

  private static <T extends @Nullable Object> Pipeline<T> reading(
      Object source, Supplier<Spliterator<? extends T>> items) {
    return new Plan<Object>(source, List.of(), /* ordered= */ true)
        .flatMap(1, unused -> StreamSupport.stream(items.get(), /* parallel= */ false));
  }

  @Override
  public <R extends @Nullable Object> Pipeline<R> map(Mapper<? super T, ? extends R> mapper) {
    return then(EVERY_PROCESSOR, mapper, () -> Step.mapping(mapper));
  }

  @Override
  public <R extends @Nullable Object> Pipeline<R> map(
      int width, Mapper<? super T, ? extends R> mapper) {
    return then(checked(width), mapper, () -> Step.mapping(mapper));
  }

  @Override
  public Pipeline<T> filter(Mapper<? super T, Boolean> test) {
    return then(EVERY_PROCESSOR, test, () -> Step.filtering(test));
  }

  @Override
  public Pipeline<T> filter(int width, Mapper<? super T, Boolean> test) {
    return then(checked(width), test, () -> Step.filtering(test));
  }

  @Override
  public <R extends @Nullable Object> Pipeline<R> flatMap(
      Mapper<? super T, ? extends Stream<? extends R>> mapper) {
    return then(EVERY_PROCESSOR, mapper, () -> new Expanding<T>(mapper));
  }

  @Override
  public <R extends @Nullable Object> Pipeline<R> flatMap(
      int width, Mapper<? super T, ? extends Stream<? extends R>> mapper) {
    return then(checked(width), mapper, () -> new Expanding<T>(mapper));
  }

  @Override
  public Pipeline<List<T>> batch(int size) {
    return batch(size, Waits.FOREVER);
  }

  @Override
  public Pipeline<List<T>> batch(int size, Duration maxDelay) {
    return batch(size, Waits.nanos(maxDelay));
  }

  private Pipeline<List<T>> batch(int size, long delayNanos) {
    Partitioning.positive("size", size);
    return then(1, Batching.class, () -> new Batching(size, delayNanos));
  }

  @Override
  public Pipeline<T> unordered() {
    return new Plan<>(source, parts, /* ordered= */ false);
  }

  private static int checked(int width) {
    return Partitioning.positive("width", width);
  }

  private <R extends @Nullable Object> Plan<R> then(
      int width, Object function, Supplier<Step> step) {
    List<Part> longer = new ArrayList<>(parts);
    longer.add(new Part(width, requireNonNull(function, "function"), step));
    return new Plan<>(source, longer, ordered);
  }

  @Override
  public void forEach(ElementAction<? super T> action) {
    forEach(1, action);
  }

  @Override
  public void forEach(int width, ElementAction<? super T> action) {
    List<Part> all = then(checked(width), action, () -> Step.consuming(action)).parts;
    try (AutoCloseable unused = source instanceof AutoCloseable closeable ? closeable : null) {
      Run.run(all, ordered);
    } catch (Throwable failure) {
      if (source instanceof Channel<?> channel) {
        channel.close(failure);
      }
      throw Failures.unchecked(failure);
    }
  }

  @Override
  public <A extends @Nullable Object, R extends @Nullable Object> R collect(
      Collector<? super T, A, R> collector) {
    A container = collector.supplier().get();
    BiConsumer<A, ? super T> accumulator = collector.accumulator();
    forEach(item -> accumulator.accept(container, item));
    return collector.finisher().apply(container);
  }

  @Override
  public List<T> toList() {
    return Collections.unmodifiableList(collect(Collectors.<T>toList()));
  }
}
