package dev.baton.resource;

import dev.baton.resource.threads.KernelInheritance;
import java.util.BitSet;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The calling platform thread's CPU mask and memory policy, on Linux. Threads and processes that it
 * starts inherit both. The first call loads JNA, about which JDK 24 and later warn unless native
 * access is enabled. A call that fails throws {@link BindingException}.
 */
public final class Affinity {
  /** The policy that the process was started with; null until a thread has left it. */
  private static final AtomicReference<@Nullable MemoryPolicy> originalPolicy =
      new AtomicReference<>();

  private static volatile boolean anyPinned;

  private Affinity() {}

  /** Says why no CPU mask can be set; empty if one can. */
  public static Optional<String> obstacle() {
    try {
      link();
      SystemCalls.checkSetAffinity();
      return Optional.empty();
    } catch (BindingException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /** The CPUs that this thread may run on. */
  public static IdSet cpus() {
    link();
    long[] mask = SystemCalls.affinity(SystemCalls.SELF);
    if (mask == null) {
      throw SystemCalls.failure("sched_getaffinity");
    }
    return new IdSet(BitSet.valueOf(mask));
  }

  /** Pins this thread, and returns the mask that took effect, which a cpuset may have trimmed. */
  public static IdSet setCpus(IdSet cpus) {
    link();
    GuardedCall.SET_AFFINITY.require(); // Says why, where the call would only fail.
    if (!anyPinned) {
      KernelInheritance.shedBindingWith(Affinity::unpin);
      anyPinned = true;
    }
    if (!SystemCalls.setAffinity(SystemCalls.SELF, cpus.isEmpty() ? new long[1] : cpus.toMask())) {
      throw SystemCalls.failure("sched_setaffinity(CPUs " + cpus + ")");
    }
    return cpus();
  }

  /** The CPU that this thread is running on. */
  public static int currentCpu() {
    link();
    return SystemCalls.currentCpu();
  }

  /** Where this thread's new pages come from. */
  public static MemoryPolicy memoryPolicy() {
    link();
    return SystemCalls.memoryPolicy();
  }

  /** Sets where this thread's new pages come from. Pages already in use stay where they are. */
  public static void setMemoryPolicy(MemoryPolicy policy) {
    link();
    if (originalPolicy.get() == null) {
      KernelInheritance.shedBindingWith(Affinity::unpin);
      originalPolicy.compareAndSet(null, SystemCalls.memoryPolicy());
    }
    SystemCalls.setMemoryPolicy(policy);
  }

  /**
   * Gives this thread the process's mask and memory policy again. It does nothing, and loads
   * nothing, unless some thread has been bound through Baton.
   */
  public static void unpin() {
    if (anyPinned) {
      Budget budget = ResourceManager.shared().budget();
      SystemCalls.setAffinity(SystemCalls.SELF, widened(budget.cpus().toMask(), budget));
    }
    MemoryPolicy original = originalPolicy.get();
    if (original != null) {
      try {
        SystemCalls.setMemoryPolicy(original);
      } catch (BindingException e) {
        // Policies cannot be set here, so the thread has no other; or its nodes have been removed.
      }
    }
  }

  /**
   * Returns a factory whose threads {@link #unpin} themselves, for pools that pinned tasks start.
   */
  public static ThreadFactory unpinned(ThreadFactory factory) {
    return task ->
        factory.newThread(
            () -> {
              unpin();
              task.run();
            });
  }

  /**
   * Returns the mask to restore. The kernel remembers a mask that was asked for, so one that spans
   * the cpuset must be asked for as "every CPU", or the thread would stay behind when it grows.
   */
  static long[] widened(long[] mask, Budget budget) {
    boolean spansCpuset = budget.cpuset().minus(new IdSet(BitSet.valueOf(mask))).isEmpty();
    return spansCpuset ? SystemCalls.everyCpu() : mask;
  }

  private static void link() {
    String obstacle = NativeAccess.obstacle();
    if (obstacle != null) {
      throw new BindingException(obstacle);
    }
  }
}
