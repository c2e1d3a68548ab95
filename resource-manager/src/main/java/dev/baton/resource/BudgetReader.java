package dev.baton.resource;

import dev.baton.resource.Budget.Limit;
import dev.baton.resource.kernel.KernelFiles;
import dev.baton.resource.kernel.Modules;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;

/** Works out the budget from the kernel's files under a root. Missing files limit nothing. */
final class BudgetReader {
  private static final String FLAG = "-XX:ActiveProcessorCount=";

  private final Path root;
  private final boolean hasFiles;
  private final List<Cgroups.Mount> mounts;

  BudgetReader(Path root) {
    this.root = root;
    this.hasFiles = KernelFiles.LINUX || !root.equals(KernelFiles.ROOT);
    this.mounts = hasFiles ? Cgroups.findMounts(root) : List.of();
  }

  Budget read(Topology topology) {
    Budget whole = Budget.whole(topology);
    // The first thread's mask stands for the process: unlike the caller's, it is never pinned.
    String status = hasFiles ? KernelFiles.read(root.resolve("proc/self/status")) : "";
    Cgroups cgroups = new Cgroups(root, mounts);
    IdSet cpuset = narrow(whole.cpus(), cgroups.cpuset());
    IdSet cpus = narrow(cpuset, IdSet.parse(KernelFiles.field(status, "Cpus_allowed_list:")));
    IdSet memory = IdSet.parse(KernelFiles.field(status, "Mems_allowed_list:"));

    int count = cpus.size();
    Limit limit =
        count < cpuset.size()
            ? Limit.AFFINITY
            : count < whole.count() ? Limit.CPUSET : Limit.MACHINE;
    OptionalDouble quota = cgroups.quota();
    if (quota.isPresent() && Math.max(1, (int) quota.getAsDouble()) < count) {
      count = Math.max(1, (int) quota.getAsDouble());
      limit = Limit.QUOTA;
    }
    // Reading the JVM's flags is slow, so it waits for a sign that this one is set.
    int seenByJvm = Runtime.getRuntime().availableProcessors();
    if (seenByJvm < count && root.equals(KernelFiles.ROOT)) {
      if (JvmFlag.IS_SET) {
        count = seenByJvm;
        limit = Limit.ACTIVE_PROCESSOR_COUNT;
      } else if (status.isEmpty()) {
        count = seenByJvm;
        limit = Limit.AFFINITY;
      }
    }
    return new Budget(
        count,
        limit,
        cpus,
        cpuset,
        narrow(whole.memoryNodes(), memory),
        quota,
        cgroups.memoryLimit(),
        cgroups.pidLimit());
  }

  Budget.Throttling throttling() {
    return new Cgroups(root, mounts).throttling();
  }

  private static IdSet narrow(IdSet all, IdSet allowed) {
    IdSet both = all.intersect(allowed);
    return both.isEmpty() ? all : both;
  }

  private static final class JvmFlag {
    static final boolean IS_SET = Modules.MANAGEMENT && isSet();

    private static boolean isSet() {
      for (String argument : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
        if (argument.startsWith(FLAG)
            && KernelFiles.number(argument.substring(FLAG.length())) > 0) {
          return true;
        }
      }
      return false;
    }
  }
}
