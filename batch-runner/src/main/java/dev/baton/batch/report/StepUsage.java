package dev.baton.batch.report;

import dev.baton.batch.journal.Attempt;
import dev.baton.batch.process.Usage;
import dev.baton.batch.spec.Graph;
import dev.baton.batch.units.Quantities;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The most that any job of a step has used, by which to choose its memory and CPUs.
 *
 * @param largest the usage of the job with the highest peak
 * @param busyCpus the highest ratio of CPU time to running time
 */
record StepUsage(
    String step,
    long jobs,
    Usage largest,
    long cpuMillis,
    double busyCpus,
    int givenCpus,
    long longestMillis) {
  static final List<String> HEADINGS =
      List.of("Step", "Jobs", "Longest", "Peak memory", "CPU time", "CPUs busy");

  /** One for each step, in the plan's order; a list is one step. */
  static List<StepUsage> of(Collection<Attempt> attempts) {
    Map<String, StepUsage> steps = new LinkedHashMap<>();
    attempts.stream()
        .filter(
            attempt ->
                attempt.state().isFinished()
                    && attempt.evidence().usage().cpuMillis() != Usage.UNKNOWN)
        .sorted(Comparator.comparingLong(Attempt::sequence))
        .map(StepUsage::of)
        .forEach(one -> steps.merge(one.step, one, StepUsage::plus));
    return List.copyOf(steps.values());
  }

  private static StepUsage of(Attempt attempt) {
    Usage usage = attempt.evidence().usage();
    return new StepUsage(
        attempt.name().isEmpty() ? "(list)" : Graph.stepOf(attempt.name()),
        1,
        usage,
        usage.cpuMillis(),
        usage.cpuMillis() / (attempt.millis() + 1.0),
        attempt.cpus().size(),
        attempt.millis());
  }

  private StepUsage plus(StepUsage other) {
    return new StepUsage(
        step,
        jobs + other.jobs,
        other.largest.peakBytes() > largest.peakBytes() ? other.largest : largest,
        Math.max(cpuMillis, other.cpuMillis),
        Math.max(busyCpus, other.busyCpus),
        Math.max(givenCpus, other.givenCpus),
        Math.max(longestMillis, other.longestMillis));
  }

  /** A cell for each of the {@link #HEADINGS}. */
  List<String> cells() {
    return List.of(
        step,
        Long.toString(jobs),
        Quantities.formatMillis(longestMillis),
        largest.describePeak(),
        Quantities.formatMillis(cpuMillis),
        String.format(Locale.ROOT, "%.1f of %d", busyCpus, givenCpus));
  }
}
