package dev.baton.batch.sharing;

import dev.baton.batch.system.Host;
import java.util.HashMap;
import java.util.Map;

/**
 * The kernel's counts of each CPU's ticks. They cover other users and other containers too.
 *
 * @param nanos when they were read
 */
record CpuTimes(long nanos, Map<Integer, Ticks> ticks) {
  record Ticks(long busy, long idle) {}

  /** Without Linux there are none. */
  static CpuTimes read() {
    return parse(System.nanoTime(), Host.read("/proc/stat"));
  }

  static CpuTimes parse(long nanos, String stat) {
    Map<Integer, Ticks> ticks = new HashMap<>();
    for (String line : stat.split("\n", -1)) {
      if (line.startsWith("cpu") && !line.startsWith("cpu ")) {
        // User, nice, system, idle and waiting for a disk; the rest is no process's time.
        String[] fields = line.substring("cpu".length()).split(" ", -1);
        ticks.put(Integer.valueOf(fields[0]), new Ticks(sum(fields, 1, 3), sum(fields, 4, 5)));
      }
    }
    return new CpuTimes(nanos, ticks);
  }

  private static long sum(String[] fields, int first, int last) {
    long sum = 0;
    for (int i = first; i <= last; i++) {
      sum += Long.parseLong(fields[i]);
    }
    return sum;
  }

  /** The part of the time since {@code earlier} for which a CPU was busy; 0 if that is unknown. */
  double busyShare(int cpu, CpuTimes earlier) {
    Ticks now = ticks.get(cpu);
    Ticks then = earlier.ticks.get(cpu);
    if (now == null || then == null) {
      return 0;
    }
    long busy = now.busy - then.busy;
    return (double) busy / Math.max(1, busy + now.idle - then.idle);
  }
}
