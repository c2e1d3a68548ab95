package dev.baton.resource;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder that stands in for the kernel's files. */
record FakeRoot(Path path) {
  FakeRoot write(String name, String text) {
    try {
      Path file = path.resolve(name);
      Files.createDirectories(file.getParent());
      Files.writeString(file, text + "\n");
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Puts the process in a version 2 cgroup. */
  FakeRoot unified(String cgroup) {
    write("proc/self/mountinfo", "30 23 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw");
    return write("proc/self/cgroup", "0::" + cgroup);
  }

  FakeRoot allow(String cpus, String memoryNodes) {
    return write(
        "proc/self/status",
        "Name:\tjava\nCpus_allowed_list:\t" + cpus + "\nMems_allowed_list:\t" + memoryNodes);
  }
}
