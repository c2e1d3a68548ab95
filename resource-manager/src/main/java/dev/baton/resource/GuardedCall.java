package dev.baton.resource;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.baton.resource.kernel.KernelFiles;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The system calls that a seccomp filter may answer by killing the process, as systemd's {@code
 * SystemCallFilter=~@resources} does. {@link SystemCalls} makes none without asking here.
 *
 * <p>A process can see that it has a filter, but not what the filter does. A child inherits it, so
 * a standard tool that makes the same call is run to find out. That is done only for what a program
 * has asked for, since the kernel logs each process that it kills.
 */
enum GuardedCall {
  /** Stands for set_mempolicy too, which no standard tool calls and systemd groups with it. */
  SET_AFFINITY("sched_setaffinity"),
  SET_SCHEDULER("sched_setscheduler"),
  SET_PRIORITY("setpriority");

  private static final String TRUST_PROPERTY = "baton.trustSeccomp";
  private static final int TRIAL_SECONDS = 10;

  /** Where /proc cannot be read, there may be a filter. */
  private static final boolean UNFILTERED = Boolean.getBoolean(TRUST_PROPERTY) || hasNoFilter();

  private final String call;

  /** Null until the trial has been made. */
  @SuppressWarnings("ImmutableEnumChecker") // A fact about the process, found out once.
  private volatile @Nullable Boolean passed;

  GuardedCall(String call) {
    this.call = call;
  }

  /** Whether the call can be made, as far as is known without a trial. */
  boolean isKnownSafe() {
    return UNFILTERED || Boolean.TRUE.equals(passed);
  }

  /** Whether the call can be made. Under a filter, the first answer takes a few milliseconds. */
  boolean isSafe() {
    if (!UNFILTERED && passed == null) {
      synchronized (this) {
        if (passed == null) {
          passed = succeeds(trial());
        }
      }
    }
    return isKnownSafe();
  }

  /** Throws unless the call can be made. */
  void require() {
    if (!isSafe()) {
      throw new BindingException(
          "a seccomp filter may forbid "
              + call
              + ", as `"
              + trial().get(0)
              + "` failed or is not installed; if the filter allows the call, pass -D"
              + TRUST_PROPERTY
              + "=true");
    }
  }

  private List<String> trial() {
    return switch (this) {
      case SET_AFFINITY -> List.of("taskset", ownMask(), "true");
      case SET_SCHEDULER -> List.of("chrt", "-i", "0", "true");
      case SET_PRIORITY -> List.of("nice", "-n", "1", "true");
    };
  }

  private static String ownMask() {
    return KernelFiles.field(status(), "\nCpus_allowed:").replace(",", "");
  }

  private static boolean hasNoFilter() {
    String status = status();
    return !status.isEmpty() && KernelFiles.number(KernelFiles.field(status, "\nSeccomp:")) <= 0;
  }

  /** The thread's own if possible: the JVM's first thread may not share a filter added later. */
  private static String status() {
    String own = KernelFiles.read(Path.of("/proc/thread-self/status"));
    return own.isEmpty() ? KernelFiles.read(Path.of("/proc/self/status")) : own;
  }

  private static boolean succeeds(List<String> command) {
    Process child;
    try {
      child =
          new ProcessBuilder(command)
              .directory(new File("/proc")) // Where a killed child can leave no core file.
              .redirectErrorStream(true)
              .redirectOutput(Redirect.DISCARD)
              .start();
    } catch (IOException | SecurityException unavailable) {
      return false;
    }
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return child.waitFor(TRIAL_SECONDS, SECONDS) && child.exitValue() == 0;
        } catch (InterruptedException e) {
          interrupted = true; // The answer is kept for good, so it must not depend on this.
        }
      }
    } finally {
      child.destroyForcibly();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
