package dev.baton.batch.process;

import dev.baton.batch.system.Host;
import dev.baton.resource.kernel.KernelFiles;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The live processes of this machine, apart from this one. */
public final class ProcessTable {
  // Fields of /proc/PID/stat, counted from the one after the program's name.
  private static final int STATE = 0;
  private static final int PARENT = 1;
  private static final int GROUP = 2;
  private static final int SESSION = 3;
  private static final int FIRST_CPU_TIME = 11;
  private static final int LAST_CPU_TIME = 14;
  private static final int NICENESS = 16;
  private static final int THREADS = 17;
  private static final int START_TIME = 19;

  /**
   * One process.
   *
   * @param birth when it started, which tells it from a later process with the same id
   */
  record Entry(long pid, long parent, long group, long session, long birth) {
    String identity() {
      return pid + "@" + birth;
    }

    List<JobMark> marks() {
      return JobMark.allIn(read(pid, "environ"));
    }
  }

  private static final int MILLIS_PER_TICK = 10;

  private ProcessTable() {}

  static List<Entry> scan() {
    long self = ProcessHandle.current().pid();
    Stream<@Nullable Entry> entries =
        hasProc()
            ? Arrays.stream(Objects.requireNonNull(new File("/proc").list(), "cannot list /proc"))
                .filter(name -> Character.isDigit(name.charAt(0)))
                .map(name -> fromProc(Long.parseLong(name)))
            : ProcessHandle.allProcesses().map(ProcessTable::fromJdk);
    return entries.filter(Objects::nonNull).filter(entry -> entry.pid() != self).toList();
  }

  /** What tells this process from every other, also from a later one with the same id. */
  public static String ownIdentity() {
    return identityOf(ProcessHandle.current().pid());
  }

  /** Whether the process with this identity still runs on this host. */
  public static boolean isAlive(String identity) {
    return identity.matches("\\d{1,18}@\\d+")
        && identity.equals(identityOf(Long.parseLong(identity.split("@", -1)[0])));
  }

  private static String identityOf(long pid) {
    Entry entry =
        hasProc() ? fromProc(pid) : ProcessHandle.of(pid).map(ProcessTable::fromJdk).orElse(null);
    return entry == null ? "" : entry.identity();
  }

  /** Outside Linux it is taken to be 0. */
  public static int ownNiceness() {
    String[] fields = statFields(ProcessHandle.current().pid());
    return fields.length > NICENESS ? Integer.parseInt(fields[NICENESS]) : 0;
  }

  /** The identities of the other processes. */
  public static Set<String> identities() {
    return scan().stream().map(Entry::identity).collect(Collectors.toSet());
  }

  static boolean hasSession(long session) {
    return scan().stream().anyMatch(entry -> entry.session() == session);
  }

  /** What these processes, and the children that they have waited for, have used so far. */
  static Usage usageOf(List<Long> pids) {
    long cpuMillis = 0;
    long resident = 0;
    long largest = 0;
    for (long pid : pids) {
      String status = read(pid, "status");
      resident += KernelFiles.size(status, "\nVmRSS:");
      largest = Math.max(largest, KernelFiles.size(status, "\nVmHWM:"));
      cpuMillis += cpuMillis(pid);
    }
    return new Usage(cpuMillis, largest == 0 ? Usage.UNKNOWN : Math.max(resident, largest), false);
  }

  private static long cpuMillis(long pid) {
    if (!hasProc()) {
      return ProcessHandle.of(pid)
          .flatMap(process -> process.info().totalCpuDuration())
          .map(Duration::toMillis)
          .orElse(0L);
    }
    String[] fields = statFields(pid);
    long ticks = 0;
    for (int i = FIRST_CPU_TIME; i <= LAST_CPU_TIME && i < fields.length; i++) {
      ticks += Long.parseLong(fields[i]);
    }
    return ticks * MILLIS_PER_TICK;
  }

  private static String[] statFields(long pid) {
    String stat = read(pid, "stat");
    // The fields follow the program's name, which is in parentheses and may hold anything.
    return stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
  }

  private static boolean hasProc() {
    return new File("/proc/self/stat").exists();
  }

  /** Null if the process has gone, or is a zombie whose last thread has. */
  private static @Nullable Entry fromProc(long pid) {
    String[] fields = statFields(pid);
    if (fields.length <= START_TIME
        || ("ZX".contains(fields[STATE]) && Long.parseLong(fields[THREADS]) <= 1)) {
      return null;
    }
    return new Entry(
        pid,
        Long.parseLong(fields[PARENT]),
        Long.parseLong(fields[GROUP]),
        Long.parseLong(fields[SESSION]),
        Long.parseLong(fields[START_TIME]));
  }

  private static Entry fromJdk(ProcessHandle process) {
    return new Entry(
        process.pid(),
        process.parent().map(ProcessHandle::pid).orElse(0L),
        0,
        0,
        process.info().startInstant().map(Instant::toEpochMilli).orElse(0L));
  }

  /** Empty if the process has gone, or belongs to another user. */
  private static String read(long pid, String file) {
    return Host.read("/proc/" + pid + "/" + file);
  }
}
