package dev.baton.resource;

import static java.util.Objects.requireNonNull;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Linux's calls for CPU masks, memory policies and priorities. They are made by number, because the
 * C library has no wrappers for memory policies and libnuma may not be installed. Each call that
 * changes anything asks {@link GuardedCall} first.
 */
final class SystemCalls {
  /** As a thread id: the caller. */
  static final int SELF = 0;

  private static final int EPERM = 1;
  private static final int EINVAL = 22;
  private static final int ENOSYS = 38;
  private static final int NODE_MASK_WORDS = 16;
  private static final int MODE_BITS = 0xff;
  private static final int SCHED_IDLE = 5;
  private static final int PRIO_PROCESS = 0;
  private static final Object[] NO_ARGUMENTS = {};

  /**
   * One more than the highest nice value. The kernel subtracts a nice value from it to report it.
   */
  private static final int NICE_LIMIT = 20;

  private record Numbers(
      int gettid,
      int setAffinity,
      int getAffinity,
      int setPolicy,
      int getPolicy,
      int setScheduler,
      int getScheduler,
      int setPriority,
      int getPriority) {}

  // Written by link, which NativeAccess publishes.
  private static Numbers numbers = new Numbers(0, 0, 0, 0, 0, 0, 0, 0, 0);
  private static int cpuMaskWords = 1;

  // Not native methods: JNA keeps those by a global reference, and with them their class loader.
  private static @Nullable Function syscall;
  private static @Nullable Function getCpu;

  private SystemCalls() {}

  static void link() {
    String architecture = System.getProperty("os.arch", "");
    numbers =
        switch (architecture) {
          case "amd64" -> new Numbers(186, 203, 204, 238, 239, 144, 145, 141, 140);
          case "aarch64", "riscv64", "loongarch64" ->
              new Numbers(178, 122, 123, 237, 236, 119, 120, 140, 141);
          default -> throw new BindingException("threads cannot be bound on " + architecture);
        };
    // While a library is open JNA runs a cleaner thread, which would keep Baton's loader alive. The
    // JVM itself keeps the C library mapped. The option makes this handle one that nobody shares.
    Map<String, Object> options = Map.of(SystemCalls.class.getName(), true);
    try (NativeLibrary library = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME, options)) {
      syscall = library.getFunction("syscall");
      getCpu = library.getFunction("sched_getcpu");
    }
    // The kernel refuses a mask that is too short for the CPUs it could have.
    while (affinity(SELF) == null) {
      if (Native.getLastError() != EINVAL || cpuMaskWords * Long.SIZE > IdSet.MAX_ID) {
        throw failure("sched_getaffinity");
      }
      cpuMaskWords *= 2;
    }
  }

  static int threadId() {
    return (int) syscall(numbers.gettid(), 0, 0, null);
  }

  static int currentCpu() {
    return requireNonNull(getCpu).invokeInt(NO_ARGUMENTS);
  }

  /** Returns a thread's mask, or null if the call fails. */
  static long @Nullable [] affinity(int thread) {
    long[] mask = new long[cpuMaskWords];
    long bytes = (long) mask.length * Long.BYTES;
    return syscall(numbers.getAffinity(), thread, bytes, mask) < 0 ? null : mask;
  }

  static boolean setAffinity(int thread, long[] mask) {
    return GuardedCall.SET_AFFINITY.isSafe()
        && syscall(numbers.setAffinity(), thread, (long) mask.length * Long.BYTES, mask) == 0;
  }

  /** Throws if masks cannot be set. An empty mask changes nothing: it is invalid, or forbidden. */
  static void checkSetAffinity() {
    GuardedCall.SET_AFFINITY.require();
    if (!setAffinity(SELF, new long[1]) && Native.getLastError() != EINVAL) {
      throw failure("sched_setaffinity");
    }
  }

  /** A mask that restricts nothing, even once the cpuset has grown. */
  static long[] everyCpu() {
    long[] mask = new long[cpuMaskWords];
    Arrays.fill(mask, -1L);
    return mask;
  }

  static MemoryPolicy memoryPolicy() {
    int[] mode = new int[1];
    long[] nodes = new long[NODE_MASK_WORDS];
    if (syscall(numbers.getPolicy(), mode, nodes, NODE_MASK_WORDS * Long.SIZE + 1L, 0, 0) < 0) {
      throw failure("get_mempolicy");
    }
    for (MemoryPolicy.Mode known : MemoryPolicy.Mode.values()) {
      if (known.number == (mode[0] & MODE_BITS)) {
        return new MemoryPolicy(known, new IdSet(BitSet.valueOf(nodes)));
      }
    }
    throw new BindingException("get_mempolicy gave the unknown mode " + mode[0]);
  }

  static void setMemoryPolicy(MemoryPolicy policy) {
    GuardedCall.SET_AFFINITY.require();
    long[] nodes = policy.nodes().toMask();
    // The kernel reads one bit fewer than it is told.
    long bits = (long) nodes.length * Long.SIZE + 1;
    if (syscall(numbers.setPolicy(), policy.mode().number, nodes.length == 0 ? null : nodes, bits)
        < 0) {
      throw failure("set_mempolicy(" + policy.mode() + ", nodes " + policy.nodes() + ")");
    }
  }

  /** The calling thread's nice value, or one more than any if it is in the idle class. */
  static int niceness() {
    if (syscall(numbers.getScheduler(), SELF, 0, null) == SCHED_IDLE) {
      return NICE_LIMIT;
    }
    long reported = syscall(numbers.getPriority(), PRIO_PROCESS, SELF, null);
    return reported < 0 ? 0 : NICE_LIMIT - (int) reported;
  }

  /** Has the calling thread run only when no other wants its CPU, unless the system refuses. */
  static void enterIdleClass() {
    if (GuardedCall.SET_SCHEDULER.isSafe()) {
      syscall(numbers.setScheduler(), SELF, SCHED_IDLE, new long[1]);
    }
  }

  /**
   * Sets the calling thread's nice value, or the highest if it is more, unless the system refuses.
   */
  static void setNice(int nice) {
    if (GuardedCall.SET_PRIORITY.isSafe()) {
      syscall(numbers.setPriority(), PRIO_PROCESS, SELF, nice);
    }
  }

  /** Describes the calling thread's last failed call. */
  static BindingException failure(String call) {
    int error = Native.getLastError();
    String reason =
        switch (error) {
          case EPERM ->
              call.contains("mempolicy")
                  ? "not permitted; a container needs the capability SYS_NICE"
                  : "not permitted; a seccomp filter may forbid it";
          case EINVAL -> "the process may use none of these";
          case ENOSYS -> "this kernel or sandbox does not have the call";
          default -> "error " + error;
        };
    return new BindingException(call + " failed: " + reason);
  }

  /** Takes numbers, arrays and nulls. The kernel wants each number as a whole word. */
  private static long syscall(@Nullable Object... arguments) {
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Integer narrow) {
        arguments[i] = narrow.longValue();
      }
    }
    return requireNonNull(syscall).invokeLong(arguments);
  }
}
