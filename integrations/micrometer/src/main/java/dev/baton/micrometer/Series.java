package dev.baton.micrometer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.SchedulerMetrics.Delays;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The meters that have one set of tags. Several schedulers or groups may feed them, and may come
 * and go, so each total is the sum of the rises that have been seen.
 *
 * @param <M> the metrics that feed them
 */
final class Series<M> {
  /** Brings values up to date, and guards them. */
  interface Source {
    double read(DoubleSupplier value);
  }

  /** Every other bucket of Baton's or so, since each is a time series to store. */
  private static final long[] BUCKET_MICROS = {
    100, 500, 1_000, 5_000, 10_000, 50_000, 100_000, 500_000, 1_000_000, 5_000_000, 10_000_000
  };

  private final Source source;
  private final String prefix;
  private final Tags tags;
  private final List<Value> values = new ArrayList<>();
  private final List<Function<MeterRegistry, Meter>> registrations = new ArrayList<>();
  private final List<Meter> meters = new CopyOnWriteArrayList<>();
  private final AtomicBoolean registered = new AtomicBoolean();

  Series(Source source, String prefix, Tags tags) {
    this.source = source;
    this.prefix = prefix;
    this.tags = tags;
  }

  // Saying what it holds, before it is shared.

  void counter(String name, String description, ToDoubleFunction<M> count) {
    counter(name, description, count, tags, null);
  }

  void seconds(String name, String description, ToDoubleFunction<M> nanos) {
    counter(
        name,
        description,
        metrics -> nanos.applyAsDouble(metrics) / SECONDS.toNanos(1),
        tags,
        "seconds");
  }

  private void counter(
      String name,
      String description,
      ToDoubleFunction<M> count,
      Tags allTags,
      @Nullable String unit) {
    Value total = value(count, null);
    registrations.add(
        registry ->
            FunctionCounter.builder(prefix + name, total, Value::read)
                .description(description)
                .baseUnit(unit)
                .tags(allTags)
                .register(registry));
  }

  void gauge(String name, String description, ToDoubleFunction<M> level) {
    Value sum = value(level, Double::sum);
    registrations.add(
        registry ->
            Gauge.builder(prefix + name, sum, Value::read)
                .description(description)
                .tags(tags)
                .register(registry));
  }

  void longest(String name, String description, ToDoubleFunction<M> nanos) {
    Value most = value(nanos, Math::max);
    registrations.add(
        registry ->
            TimeGauge.builder(prefix + name, most, NANOSECONDS, Value::read)
                .description(description)
                .tags(tags)
                .register(registry));
  }

  void timer(String name, String description, Function<M, Delays> times) {
    Value count = value(metrics -> times.apply(metrics).count(), null);
    Value nanos = value(metrics -> times.apply(metrics).totalNanos(), null);
    registrations.add(
        registry ->
            FunctionTimer.builder(
                    prefix + name,
                    count,
                    value -> (long) value.read(),
                    unused -> nanos.read(),
                    NANOSECONDS)
                .description(description)
                .tags(tags)
                .register(registry));
  }

  /** A function timer has no buckets, so they are counters, tagged as Prometheus tags its own. */
  void histogram(String name, String description, Function<M, Delays> times) {
    timer(name, description, times);
    for (long micros : BUCKET_MICROS) {
      bucket(
          name,
          BigDecimal.valueOf(micros, 6).stripTrailingZeros().toPlainString(),
          micros * 1_000,
          times);
    }
    bucket(name, "+Inf", Long.MAX_VALUE, times);
  }

  private void bucket(String name, String seconds, long nanos, Function<M, Delays> times) {
    counter(
        name + ".histogram",
        "How many took at most le seconds",
        metrics -> times.apply(metrics).countAtMost(nanos),
        tags.and("le", seconds),
        null);
  }

  private Value value(ToDoubleFunction<M> reader, @Nullable DoubleBinaryOperator merger) {
    Value value = new Value(reader, merger);
    values.add(value);
    return value;
  }

  // Using it.

  void registerOnce(MeterRegistry registry) {
    if (!registered.get() && !registered.getAndSet(true)) {
      meters.addAll(registrations.stream().map(each -> each.apply(registry)).toList());
    }
  }

  void removeFrom(MeterRegistry registry) {
    meters.forEach(registry::remove);
  }

  void clearGauges() {
    for (Value value : values) {
      if (value.merger != null) {
        value.current = 0;
      }
    }
  }

  void add(@Nullable M before, M now) {
    for (Value value : values) {
      double reading = value.reader.applyAsDouble(now);
      if (value.merger != null) {
        value.current = value.merger.applyAsDouble(value.current, reading);
      } else {
        // A group's total falls if another group of its name has been collected.
        value.current +=
            Math.max(0, reading - (before == null ? 0 : value.reader.applyAsDouble(before)));
      }
    }
  }

  private final class Value {
    final ToDoubleFunction<M> reader;

    /** How a gauge combines its feeders' readings; null for a total. */
    final @Nullable DoubleBinaryOperator merger;

    double current;

    Value(ToDoubleFunction<M> reader, @Nullable DoubleBinaryOperator merger) {
      this.reader = reader;
      this.merger = merger;
    }

    double read() {
      return source.read(() -> current);
    }
  }
}
