package dev.baton.benchmarks.survey;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import java.util.ArrayList;
import java.util.List;

/** The circumstances of one column of the survey. Each differs from the first in one thing. */
public enum Setting {
  /** Called on a worker; cache-local; two virtual processors; one group; G1; native access. */
  USUAL("Usual"),
  OUTSIDE("Outside"),
  TENTH("Tenth"),
  TENFOLD("Tenfold"),
  /** The first round in a new JVM, once the pools exist. */
  COLD("Cold"),
  FAIR("Fair"),
  ONE_PROCESSOR("1 VP"),
  SIXTEEN_PROCESSORS("16 VPs"),
  MANY_GROUPS("Groups"),

  PARALLEL_COLLECTOR("Parallel"),
  Z_COLLECTOR("ZGC"),
  NO_NATIVE_ACCESS("No native");

  final String title;

  Setting(String title) {
    this.title = title;
  }

  int processors() {
    return switch (this) {
      case ONE_PROCESSOR -> 1;
      case SIXTEEN_PROCESSORS -> 16;
      default -> 2;
    };
  }

  int groups() {
    return this == MANY_GROUPS ? 10_000 : 1;
  }

  int size() {
    return switch (this) {
      case TENTH -> 500;
      case TENFOLD -> 50_000;
      default -> 5_000;
    };
  }

  List<String> jvmFlags() {
    String collector =
        switch (this) {
          case PARALLEL_COLLECTOR -> "-XX:+UseParallelGC";
          case Z_COLLECTOR -> "-XX:+UseZGC";
          default -> "-XX:+UseG1GC";
        };
    List<String> flags = new ArrayList<>(List.of(collector));
    if (this != COLD) {
      flags.addAll(List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"));
    }
    // Inlined, the work takes from one to three times as long, as the JIT happens to treat it.
    flags.add("-XX:CompileCommand=quiet");
    flags.add("-XX:CompileCommand=dontinline," + Arena.class.getName() + "::work");
    flags.add("-XX:CompileCommand=dontinline," + LoopContests.class.getName() + "::shout");
    // The caller of a parallel stream is one of its workers.
    flags.add(
        "-Djava.util.concurrent.ForkJoinPool.common.parallelism=" + Math.max(1, processors() - 1));
    if (this != NO_NATIVE_ACCESS) {
      flags.add("--enable-native-access=ALL-UNNAMED");
    }
    return flags;
  }

  SchedulerPolicy applyTo(SchedulerPolicy policy) {
    return policy.toBuilder()
        .maxConcurrency(Math.min(policy.maxConcurrency(), processors()))
        .oversubscriptionFactor(
            Math.max(1, processors() / Runtime.getRuntime().availableProcessors()))
        .protocol(this == FAIR ? SchedulingProtocol.FAIR : SchedulingProtocol.CACHE_LOCAL)
        .build();
  }
}
