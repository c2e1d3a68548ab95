package dev.baton.soak;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.baton.Scheduler;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Checks between rounds that the runtime has given back all that it took. */
final class Baseline {
  /** For classes that load late, and the JDK's caches. */
  private static final long HEAP_ALLOWANCE_BYTES = 4 << 20;

  /** Longer than any period in the runtime. */
  private static final long STILL_NANOS = 1_200_000_000;

  private final List<WeakReference<Scheduler>> ended = new ArrayList<>();
  private long firstHeapBytes;
  private long lastHeapBytes;

  void noteEnded(Scheduler scheduler) {
    ended.add(new WeakReference<>(scheduler));
  }

  boolean isSet() {
    return firstHeapBytes != 0;
  }

  /** Call with no scheduler open. The first call sets the level for the heap. */
  void check() throws IOException {
    Watchdog.awaitThat("the runtime's threads to end", () -> runtimeThreads().findAny().isEmpty());
    Watchdog.Deadline patience = Watchdog.late();
    Watchdog.awaitThat("a collection", () -> areSchedulersCollected() || patience.hasPassed());
    if (!ended.isEmpty()) {
      Verdict.breach("Expected ended schedulers to be collected: " + describeSurvivors(), null);
    }
    lastHeapBytes = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    if (!isSet()) {
      firstHeapBytes = lastHeapBytes;
    }
    Verdict.require(lastHeapBytes <= firstHeapBytes + HEAP_ALLOWANCE_BYTES, "Leaking: " + this);
  }

  private boolean areSchedulersCollected() {
    System.gc();
    ended.removeIf(scheduler -> scheduler.refersTo(null));
    return ended.isEmpty();
  }

  /** Only the heap can tell what keeps them, and the fault may be too rare to meet again. */
  private String describeSurvivors() throws IOException {
    Path dump = Files.createTempDirectory("soak").resolve("heap.hprof");
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpHeap(dump.toString(), /* live= */ true);
    return ended.stream().map(WeakReference::get).toList() + "; the heap is in " + dump;
  }

  /** Waits for a stretch in which none of the runtime's threads so much as wakes. */
  static void awaitStillness() {
    Watchdog.awaitThat(
        "idle schedulers to use no CPU",
        () -> {
          List<Long> before = cpuTimes();
          LockSupport.parkNanos(STILL_NANOS);
          return before.equals(cpuTimes());
        });
  }

  @SuppressWarnings("deprecation") // Its replacement is not in JDK 17.
  private static List<Long> cpuTimes() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return runtimeThreads().map(each -> threads.getThreadCpuTime(each.getId())).sorted().toList();
  }

  private static Stream<Thread> runtimeThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().matches("(baton-|" + Venue.NAME_PREFIX + ").*"));
  }

  @Override
  public String toString() {
    return "heap %,d KB at first and %,d KB at last"
        .formatted(firstHeapBytes >> 10, lastHeapBytes >> 10);
  }
}
