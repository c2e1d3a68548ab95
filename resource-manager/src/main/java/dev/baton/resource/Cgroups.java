package dev.baton.resource;

import static dev.baton.resource.kernel.KernelFiles.field;
import static dev.baton.resource.kernel.KernelFiles.number;
import static dev.baton.resource.kernel.KernelFiles.read;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * The limits of the process's cgroups, version 1 or 2. Each is the tightest among the visible
 * ancestors; the JVM and OSHI look at the process's own cgroup alone.
 */
final class Cgroups {
  /** Version 1 writes "no limit" as a number near the largest. */
  private static final long NO_LIMIT = 1L << 62;

  /** A cgroup file system, which shows the hierarchy from {@code top} down at {@code point}. */
  record Mount(String top, Path point, boolean unified, List<String> options) {}

  private final List<Mount> mounts;
  private final String[] memberships;

  /** Looks up which cgroups the process is in now. */
  Cgroups(Path root, List<Mount> mounts) {
    this.mounts = mounts;
    this.memberships = read(root.resolve("proc/self/cgroup")).split("\n", -1);
  }

  static List<Mount> findMounts(Path root) {
    List<Mount> mounts = new ArrayList<>();
    for (String line : read(root.resolve("proc/self/mountinfo")).split("\n", -1)) {
      int separator = line.indexOf(" - cgroup");
      if (separator >= 0) {
        String[] fields = line.split(" ", -1);
        mounts.add(
            new Mount(
                unescape(fields[3]),
                root.resolve(unescape(fields[4]).substring(1)),
                line.startsWith(" - cgroup2 ", separator),
                List.of(fields[fields.length - 1].split(",", -1))));
      }
    }
    return mounts;
  }

  /** The cpuset, or the empty set if there is none. The kernel has applied the ancestors'. */
  IdSet cpuset() {
    for (Path folder : lineage("cpuset")) {
      String list = either(folder, "cpuset.cpus.effective", "cpuset.effective_cpus");
      if (!list.isEmpty()) {
        return IdSet.parse(list);
      }
    }
    return IdSet.of();
  }

  OptionalDouble quota() {
    double least = Double.POSITIVE_INFINITY;
    for (Path folder : lineage("cpu")) {
      least = Math.min(least, quotaOf(folder));
    }
    return Double.isInfinite(least) ? OptionalDouble.empty() : OptionalDouble.of(least);
  }

  OptionalLong memoryLimit() {
    return least("memory", "memory.max", "memory.limit_in_bytes");
  }

  OptionalLong pidLimit() {
    return least("pids", "pids.max", "pids.max");
  }

  Budget.Throttling throttling() {
    long periods = 0;
    long nanos = 0;
    for (Path folder : lineage("cpu")) {
      String statistics = read(folder.resolve("cpu.stat"));
      periods += Math.max(0, number(field(statistics, "nr_throttled")));
      nanos += Math.max(0, number(field(statistics, "throttled_usec"))) * 1000;
      nanos += Math.max(0, number(field(statistics, "throttled_time")));
    }
    return new Budget.Throttling(periods, nanos);
  }

  private static double quotaOf(Path folder) {
    String text = either(folder, "cpu.max", "cpu.cfs_quota_us");
    long allowance = number(text);
    if (allowance <= 0) {
      return Double.POSITIVE_INFINITY;
    }
    int space = text.indexOf(' ');
    long period =
        number(space < 0 ? read(folder.resolve("cpu.cfs_period_us")) : text.substring(space + 1));
    return period > 0 ? (double) allowance / (double) period : Double.POSITIVE_INFINITY;
  }

  private OptionalLong least(String controller, String version2, String version1) {
    long least = NO_LIMIT;
    for (Path folder : lineage(controller)) {
      long limit = number(either(folder, version2, version1));
      if (limit >= 0) {
        least = Math.min(least, limit);
      }
    }
    return least == NO_LIMIT ? OptionalLong.empty() : OptionalLong.of(least);
  }

  private static String either(Path folder, String version2, String version1) {
    String text = read(folder.resolve(version2));
    return text.isEmpty() ? read(folder.resolve(version1)) : text;
  }

  /** The folders of the process's cgroup and its ancestors, nearest first. */
  private List<Path> lineage(String controller) {
    String path = "/";
    boolean unified = true;
    for (String line : memberships) {
      String[] fields = line.split(":", 3);
      if (fields.length < 3) {
        continue;
      }
      if (List.of(fields[1].split(",", -1)).contains(controller)) {
        path = fields[2];
        unified = false;
      } else if (fields[1].isEmpty() && unified) {
        path = fields[2];
      }
    }
    List<Path> longest = List.of();
    for (Mount mount : mounts) {
      if (unified ? mount.unified() : mount.options().contains(controller)) {
        List<Path> folders = foldersUnder(mount, path);
        longest = folders.size() > longest.size() ? folders : longest;
      }
    }
    return longest;
  }

  private static List<Path> foldersUnder(Mount mount, String cgroup) {
    List<Path> folders = new ArrayList<>();
    folders.add(mount.point());
    String top = mount.top().endsWith("/") ? mount.top() : mount.top() + "/";
    // A container may see a path of the host's, while its own cgroup is what is mounted.
    if (cgroup.startsWith(top) && !cgroup.startsWith("/..")) {
      try {
        for (String name : cgroup.substring(top.length()).split("/", -1)) {
          if (!name.isEmpty()) {
            folders.add(0, folders.get(0).resolve(name));
          }
        }
      } catch (InvalidPathException e) {
        // The JVM's locale cannot spell this cgroup's name. Its ancestors still count.
      }
    }
    return folders;
  }

  private static String unescape(String field) {
    return field.replace("\\040", " ").replace("\\134", "\\");
  }
}
