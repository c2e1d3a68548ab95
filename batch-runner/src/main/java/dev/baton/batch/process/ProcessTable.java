package dev.baton.batch.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The live processes of this machine, apart from this one. */
final class ProcessTable {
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

  private ProcessTable() {}

  static List<Entry> scan() {
    long self = ProcessHandle.current().pid();
    List<Entry> entries = new File("/proc/self/stat").exists() ? fromProc() : fromJdk();
    return entries.stream().filter(entry -> entry.pid() != self).toList();
  }

  static boolean hasSession(long session) {
    return scan().stream().anyMatch(entry -> entry.session() == session);
  }

  private static List<Entry> fromProc() {
    List<Entry> entries = new ArrayList<>();
    for (String name : Objects.requireNonNull(new File("/proc").list())) {
      if (!Character.isDigit(name.charAt(0))) {
        continue;
      }
      long pid = Long.parseLong(name);
      String stat = read(pid, "stat");
      // The fields follow the program's name, which is in parentheses and may hold anything.
      String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
      boolean dead = fields.length < 20 || ("ZX".contains(fields[0]) && fields[17].equals("1"));
      if (!dead) {
        entries.add(
            new Entry(
                pid,
                Long.parseLong(fields[1]),
                Long.parseLong(fields[2]),
                Long.parseLong(fields[3]),
                Long.parseLong(fields[19])));
      }
    }
    return entries;
  }

  private static List<Entry> fromJdk() {
    return ProcessHandle.allProcesses()
        .map(
            process ->
                new Entry(
                    process.pid(),
                    process.parent().map(ProcessHandle::pid).orElse(0L),
                    0,
                    0,
                    process.info().startInstant().map(start -> start.toEpochMilli()).orElse(0L)))
        .toList();
  }

  /** Empty if the process has gone, or belongs to another user. */
  private static String read(long pid, String file) {
    try (InputStream bytes = new FileInputStream("/proc/" + pid + "/" + file)) {
      return new String(bytes.readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }
}
