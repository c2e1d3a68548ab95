package dev.baton.resource;

import dev.baton.resource.kernel.KernelFiles;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads a machine in two steps, so that a first scheduler need not wait for all of it. The
 * <em>outline</em> has the CPUs and their nodes, and takes a few files. The full topology adds
 * packages, cores and their kinds, which matter only once threads are placed.
 *
 * <p>A machine that cannot be read counts as flat, rather than stop the program.
 */
final class TopologySource {
  final Topology outline;

  /** Null where there is no sysfs, and OSHI has to tell everything. */
  private final @Nullable Path sysfsRoot;

  private @Nullable Topology full; // Guarded by this.

  TopologySource(Path root) {
    Topology read = readOutline(root);
    sysfsRoot = read == null ? null : root;
    outline = read == null ? Topology.uniform(1, Runtime.getRuntime().availableProcessors()) : read;
  }

  /** Its first CPUs are the outline's, so that a CPU's index stays as it was. */
  synchronized Topology full() {
    if (full == null) {
      full = readFull();
    }
    return full;
  }

  private static @Nullable Topology readOutline(Path root) {
    try {
      return KernelFiles.LINUX ? SysfsTopology.readOutline(root) : null;
    } catch (IOException | RuntimeException unreadable) {
      return null;
    }
  }

  private Topology readFull() {
    try {
      if (sysfsRoot != null) {
        return SysfsTopology.complete(sysfsRoot, outline);
      }
      Topology told = NativeAccess.isSilent() ? OshiTopology.read() : outline;
      return told.cpuIds().containsAll(outline.cpuIds()) ? told : outline;
    } catch (IOException | RuntimeException | LinkageError unreadable) {
      return outline;
    }
  }
}
