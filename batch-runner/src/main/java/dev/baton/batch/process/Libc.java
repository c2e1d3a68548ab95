package dev.baton.batch.process;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.baton.resource.Affinity;
import dev.baton.resource.BindingException;
import org.jspecify.annotations.Nullable;

/** The C library's process calls, on 64-bit Linux. Addresses are passed as {@code long}. */
final class Libc {
  static final int EINTR = 4;
  static final int EAGAIN = 11;
  static final int O_CLOEXEC = 0x80000;
  static final int SIGTERM = 15;
  static final int SC_ARG_MAX = 0;

  /** The size of a {@code struct rusage}. */
  static final int RUSAGE_LONGS = 18;

  private static final int SIGCHLD = 17;
  private static final long SIG_DFL = 0;

  private static final boolean AVAILABLE = canLoadJna() && link(Libc.class);

  private Libc() {}

  static boolean isAvailable() {
    return AVAILABLE;
  }

  /** The resource manager knows the platforms, and loads JNA without a stack trace if it fails. */
  private static boolean canLoadJna() {
    try {
      return !Affinity.cpus().isEmpty();
    } catch (BindingException e) {
      return false;
    }
  }

  private static boolean link(Class<?> calls) {
    try {
      Native.register(calls, NativeLibrary.getProcess());
      return Native.POINTER_SIZE == Long.BYTES;
    } catch (LinkageError e) {
      return false;
    }
  }

  static {
    if (AVAILABLE) {
      // If the JVM inherited an ignored SIGCHLD, the kernel would discard every exit status.
      signal(SIGCHLD, SIG_DFL);
    }
  }

  /** The C library's {@code environ}, whose bytes need not be text in any encoding. */
  static Pointer[] environment() {
    return NativeLibrary.getProcess()
        .getGlobalVariableAddress("environ")
        .getPointer(0)
        .getPointerArray(0);
  }

  static native int pipe2(int[] ends, int flags);

  static native int close(int descriptor);

  static native long read(int descriptor, long buffer, long size);

  static native long write(int descriptor, long buffer, long size);

  static native int fcntl(int descriptor, int command, long argument);

  static native int ioctl(int descriptor, long request, int[] result);

  static native int prlimit(int pid, int resource, long @Nullable [] wanted, long @Nullable [] old);

  static native long sysconf(int name);

  static native int sched_setaffinity(int thread, long bytes, long[] mask);

  static native int sched_getaffinity(int thread, long bytes, long[] mask);

  static native long pwrite(int descriptor, byte[] bytes, long size, long offset);

  static native int memfd_create(String name, int flags);

  static native int poll(int[] descriptors, long count, int timeoutMillis);

  static native int wait4(int pid, int[] status, int options, long[] usage);

  static native int getrusage(int who, long[] usage);

  static native int kill(int pid, int signal);

  static native String strerror(int error);

  private static native long signal(int signal, long handler);

  static native int posix_spawn(
      int[] pid, long path, long actions, long attributes, long arguments, long environment);

  static native int posix_spawnattr_init(long attributes);

  static native int posix_spawnattr_setflags(long attributes, short flags);

  static native int posix_spawn_file_actions_init(long actions);

  static native int posix_spawn_file_actions_destroy(long actions);

  static native int posix_spawn_file_actions_adddup2(long actions, int from, int to);

  static native int posix_spawn_file_actions_addclose(long actions, int descriptor);

  static native int posix_spawn_file_actions_addopen(
      long actions, int descriptor, String path, int flags, int mode);

  /** A call that glibc has had only since 2.34. */
  static final class Recent {
    static final boolean AVAILABLE = link(Recent.class);

    private Recent() {}

    static native int posix_spawn_file_actions_addclosefrom_np(long actions, int lowest);
  }
}
