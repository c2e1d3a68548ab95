package dev.baton.batch.sharing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.baton.batch.process.ProcessTable;
import dev.baton.batch.system.Host;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The job of another runner inside which this process runs, if there is one. */
public final class Enclosure {
  /** Holds the runner's process, a space, and the job's slot. */
  public static final String VARIABLE = "BATON_ENCLOSING";

  private static final String OWN_PROCESS = ProcessTable.ownIdentity();
  private static final String JOB = find();

  private Enclosure() {}

  /**
   * The variable outlives the job in a terminal multiplexer, and goes to other hosts with sbatch.
   */
  private static String find() {
    String job = System.getenv().getOrDefault(VARIABLE, "");
    return !job.isEmpty() && ProcessTable.isAlive(job.split(" ", -1)[0]) ? job : "";
  }

  /** The variable's value for one of this runner's jobs. */
  public static String of(int slot) {
    return OWN_PROCESS + " " + slot;
  }

  /** The most CPUs that the enclosing job and Slurm's allocation allow, pinned or not. */
  public static int cpuLimit() {
    return Math.min(
        count("SLURM_CPUS_ON_NODE"), JOB.isEmpty() ? Integer.MAX_VALUE : count("BATON_CPUS"));
  }

  private static int count(String variable) {
    String value = System.getenv(variable);
    return value == null || !value.matches("[1-9]\\d{0,5}")
        ? Integer.MAX_VALUE
        : Integer.parseInt(value);
  }

  /**
   * The same for the runners inside one job or one allocation, which divide that between them. They
   * never wait for the runner around them, which waits for them.
   */
  public static long scope() {
    return fingerprint(JOB + "/" + System.getenv("SLURM_JOB_ID"));
  }

  /** The same for the runners in one cgroup. */
  public static long group() {
    return fingerprint(Host.read("/proc/self/cgroup"));
  }

  /** Whether a process is this one or an ancestor, and so may be waiting for this runner. */
  public static boolean isAround(long process) {
    return Ancestors.IDS.contains(process);
  }

  private static long fingerprint(String text) {
    return Hashing.farmHashFingerprint64().hashString(text, UTF_8).asLong();
  }

  private static final class Ancestors {
    static final List<Long> IDS =
        Stream.iterate(
                Optional.of(ProcessHandle.current()),
                Optional::isPresent,
                process -> process.flatMap(ProcessHandle::parent))
            .map(process -> process.orElseThrow().pid())
            .toList();
  }
}
