package dev.baton.batch.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.management.OperatingSystemMXBean;
import dev.baton.resource.kernel.KernelFiles;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.Objects;

/** What the operating system says of the whole machine. */
public final class Host {
  private Host() {}

  /** This host's name, found without asking a name server. */
  public static String name() {
    String name = read("/proc/sys/kernel/hostname").strip();
    return name.isEmpty() ? "localhost" : name;
  }

  public static long totalMemory() {
    return bean().getTotalMemorySize();
  }

  /** The bytes that programs could take without swapping, which includes most of the file cache. */
  public static long availableMemory() {
    long available = KernelFiles.size(read("/proc/meminfo"), "MemAvailable:");
    return available > 0 ? available : bean().getFreeMemorySize();
  }

  /**
   * How many threads of other processes, also in other containers, are running or ready to. Outside
   * Linux it is the last minute's average.
   */
  public static double load() {
    String[] threads =
        Objects.requireNonNullElse(new File("/proc/self/task").list(), new String[0]);
    int own = 0;
    for (String thread : threads) {
      own += read("/proc/self/task/" + thread + "/stat").contains(") R ") ? 1 : 0;
    }
    String[] fields = read("/proc/loadavg").split(" ", -1);
    return fields.length < 4
        ? bean().getSystemLoadAverage()
        : Math.max(0, Integer.parseInt(fields[3].split("/", -1)[0]) - own);
  }

  /** A file of {@code /proc}; empty if there is none, or it belongs to another user. */
  public static String read(String file) {
    return new String(KernelFiles.bytes(new File(file)), ISO_8859_1);
  }

  private static OperatingSystemMXBean bean() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  }
}
