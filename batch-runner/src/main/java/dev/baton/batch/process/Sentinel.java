package dev.baton.batch.process;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A small process that ends the running jobs if the runner is killed. Nobody would see how they
 * end, so they have to run again, and should not be left to finish or to hold their CPUs.
 *
 * <p>It sleeps on a pipe that closes when the runner dies. It then reads the jobs' process groups
 * from a file in memory, which has a fixed place for each slot, so a job costs it no wake-up.
 */
public final class Sentinel implements AutoCloseable {
  private static final String SCRIPT =
      """
      read -r _
      read -ra entries <&3
      groups=() marks=()
      for entry in "${entries[@]}"; do
        if [[ $entry == *=* ]]; then marks+=(-e "$entry"); else groups+=("$entry"); fi
      done
      if ((${#marks[@]} > 0)); then
        sleep 0.1 # A child lets go of the pipe just before it gets its own environment.
        for file in $(grep -lxzF "${marks[@]}" /proc/[0-9]*/environ); do groups+=("${file//[^0-9]/}"); done
      fi
      for group in "${groups[@]}"; do kill -TERM "-$group"; done
      for ((tenths = $1; tenths > 0 && ${#groups[@]} > 0; tenths--)); do
        sleep 0.1
        for i in "${!groups[@]}"; do kill -0 "-${groups[i]}" || unset 'groups[i]'; done
      done
      for group in "${groups[@]}"; do kill -KILL "-$group"; done
      """;

  /** The longest mark, and a space. */
  private static final int ENTRY_BYTES = 44;

  private static final int MFD_CLOEXEC = 1;
  private static final int NONE = -1;
  private static final Sentinel ABSENT = new Sentinel(NONE, NONE, NONE);

  private final int pid;
  private final int lifeline;
  private final int table;

  private Sentinel(int pid, int lifeline, int table) {
    this.pid = pid;
    this.lifeline = lifeline;
    this.table = table;
  }

  /** Starts one. Where that cannot be done, jobs are left for the next runner of the log to end. */
  public static Sentinel post(String bash, Duration grace) {
    if (!Libc.isAvailable()) {
      return ABSENT;
    }
    int[] pipe = {NONE, NONE};
    int table = Libc.memfd_create("baton-jobs", MFD_CLOEXEC);
    try {
      if (table != NONE && Libc.pipe2(pipe, Libc.O_CLOEXEC) == 0) {
        // With -p, bash reads no start-up file and imports no function.
        List<String> arguments =
            List.of(
                bash,
                "--norc",
                "-pc",
                SCRIPT,
                "baton-sentinel",
                Long.toString(grace.toMillis() / 100));
        int[] descriptors = {pipe[0], NativeSpawner.NOTHING, NativeSpawner.NOTHING, table};
        return new Sentinel(
            new NativeSpawner().start(bash, arguments, Map.of(), descriptors, new int[0]),
            pipe[1],
            table);
      }
    } catch (IOException e) {
      // The jobs will not start either, and each will say why.
    } finally {
      Libc.close(pipe[0]);
    }
    Libc.close(pipe[1]);
    Libc.close(table);
    return ABSENT;
  }

  /** Says which job is about to start in a slot. It may be running before its group is known. */
  public void expect(int slot, JobMark mark) {
    write(slot, mark.variable() + "=" + mark.value());
  }

  /** Says which process group runs in a slot. */
  public void watch(int slot, long group) {
    write(slot, Long.toString(group));
  }

  /** Says that a slot's job has ended. */
  public void forget(int slot) {
    write(slot, "");
  }

  private void write(int slot, String text) {
    if (table != NONE) {
      byte[] entry = (text + " ".repeat(ENTRY_BYTES - text.length())).getBytes(US_ASCII);
      Libc.pwrite(table, entry, ENTRY_BYTES, (slot - 1L) * ENTRY_BYTES);
    }
  }

  /** Call when no job runs. */
  @Override
  public void close() {
    if (pid != NONE) {
      Libc.close(lifeline);
      Libc.close(table);
      Libc.wait4(pid, new int[1], 0, new long[Libc.RUSAGE_LONGS]);
    }
  }
}
