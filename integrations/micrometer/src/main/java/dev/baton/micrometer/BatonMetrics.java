package dev.baton.micrometer;

import dev.baton.internal.SchedulerRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.ArrayList;
import java.util.List;

/**
 * Shows every scheduler and schedule group in Micrometer, also those that are created later: {@code
 * new BatonMetrics().bindTo(registry)}. It starts no thread and keeps no scheduler alive.
 *
 * <p>Meters are tagged with names. Those that share a name are summed, and a total goes on from
 * where it was when a scheduler is replaced. Beyond 100 names of schedulers, or of one scheduler's
 * groups, the rest are summed as "other". A value may be 100 ms old.
 *
 * <p>The histograms' counters have the tag {@code le}, from 0.0001 to 10 seconds and {@code +Inf}.
 * What a group counts between the last reading and its collection shows only in its scheduler's
 * meters.
 */
public final class BatonMetrics implements MeterBinder, AutoCloseable {
  private final List<Binding> bindings = new ArrayList<>();

  /** Creates a binder that is bound to no registry yet. */
  public BatonMetrics() {}

  @Override
  public synchronized void bindTo(MeterRegistry registry) {
    Binding binding = new Binding(registry);
    bindings.add(binding);
    SchedulerRegistry.observe(binding);
  }

  /** Removes the meters, and lets go of the registries. */
  @Override
  public synchronized void close() {
    for (Binding binding : bindings) {
      SchedulerRegistry.stopObserving(binding);
      binding.removeMeters();
    }
    bindings.clear();
  }
}
