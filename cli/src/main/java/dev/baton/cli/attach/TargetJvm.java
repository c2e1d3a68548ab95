package dev.baton.cli.attach;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.baton.batch.BatchException;
import dev.baton.batch.system.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The process that a command is aimed at. */
final class TargetJvm {
  /** The mask of the signals that a process catches, with the bit for SIGQUIT. */
  private static final Pattern CATCHES_QUIT =
      Pattern.compile("^SigCgt:\t\\p{XDigit}*[4-7c-f]$", Pattern.MULTILINE);

  private TargetJvm() {}

  /**
   * Refuses all but a JVM of this user's. Attaching begins with a SIGQUIT, which would end most
   * other processes.
   */
  static void check(long pid) {
    ProcessHandle process =
        ProcessHandle.of(pid)
            .filter(unused -> pid > 0)
            .orElseThrow(() -> new BatchException("there is no process " + pid));
    if (pid == ProcessHandle.current().pid()) {
      throw new BatchException("process " + pid + " is this command");
    }
    if (!process.info().user().equals(ProcessHandle.current().info().user())) {
      throw new BatchException(
          "process "
              + pid
              + " belongs to "
              + process.info().user().orElse("another user")
              + "; run the command as that user");
    }
    if (!isJvm(pid)) {
      throw new BatchException("process " + pid + " is not a JVM that can be attached to");
    }
  }

  /** The JDK's list leaves out JVMs that share no counters, and keeps some that were killed. */
  private static boolean isJvm(long pid) {
    String status = Host.read("/proc/" + pid + "/status");
    if (status.isEmpty()) {
      return VirtualMachine.list().stream().anyMatch(jvm -> jvm.id().equals(Long.toString(pid)));
    }
    // A JVM that was told to leave signals alone listens from its start, and is sent none.
    boolean listens = Files.exists(Path.of("/proc/" + pid + "/root/tmp/.java_pid" + pid));
    return status.contains("\nTgid:\t" + pid + "\n")
        && Host.read("/proc/" + pid + "/maps").contains("/libjvm.so")
        && (listens || CATCHES_QUIT.matcher(status).find());
  }

  /** Returns once the agent has connected to the socket. */
  static void loadAgent(long pid, Path jar, Path socket) throws IOException {
    try {
      VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
      try {
        String version = jvm.getSystemProperties().getProperty("java.specification.version", "");
        if (!version.matches("\\d+") || Integer.parseInt(version) < 17) {
          throw new BatchException(
              "process " + pid + " runs Java " + version + ", and so no Baton");
        }
        jvm.loadAgent(jar.toString(), socket.toString());
      } finally {
        jvm.detach();
      }
    } catch (AttachNotSupportedException refusal) {
      throw new BatchException("cannot attach to process " + pid + ": " + refusal.getMessage());
    } catch (AgentLoadException | AgentInitializationException refusal) {
      throw new BatchException(
          "process "
              + pid
              + " did not load the agent: "
              + String.valueOf(refusal.getMessage()).strip()
              + "\nIt must allow agents, have the module java.instrument, and see "
              + jar.getParent());
    }
  }
}
