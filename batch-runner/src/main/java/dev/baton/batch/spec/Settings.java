package dev.baton.batch.spec;

import dev.baton.batch.BatchException;
import dev.baton.batch.BatchOptions;
import dev.baton.batch.BatchOptions.LogMode;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values behind {@link BatchOptions}, whose builder explains them. */
public record Settings(
    int slots,
    int cpus,
    long memory,
    Layout layout,
    boolean smt,
    MemoryMode memoryMode,
    int attempts,
    @Nullable Duration timeout,
    Duration grace,
    Halt halt,
    boolean pipefail,
    boolean threadVariables,
    boolean keepOrder,
    boolean tag,
    boolean lineBuffer,
    @Nullable Path results,
    @Nullable Path log,
    LogMode logMode,
    List<String> only,
    List<String> force,
    int shards,
    List<String> sbatchOptions,
    boolean pin,
    Duration delay,
    double maxLoad,
    long freeMemory,
    @Nullable Integer nice,
    @Nullable Path temporaryFolder,
    boolean makesDirectories,
    boolean ungrouped,
    boolean commandsToOut,
    boolean commandsToErr,
    boolean progress,
    OutputStream out,
    OutputStream err)
    implements BatchOptions {

  /** The most jobs that run at once. Each has a thread and two pipes. */
  private static final int MOST_SLOTS = 4096;

  public Settings {
    if (slots > MOST_SLOTS) {
      throw new BatchException("at most " + MOST_SLOTS + " jobs can run at once, not " + slots);
    }
    if (log == null && logMode != LogMode.CREATE) {
      throw new BatchException(
          "--resume, --resume-failed, --retry-failed and --overwrite need --joblog FILE");
    }
    if (!pin && memoryMode != MemoryMode.PREFERRED) {
      throw new BatchException("--mem-policy ties jobs to nodes, so it cannot go with --no-pin");
    }
    if (nice != null && (nice < -20 || nice > 19)) {
      throw new BatchException("--nice takes -20 to 19, not " + nice);
    }
    if (shards == 0 && !sbatchOptions.isEmpty()) {
      throw new BatchException("--sbatch needs --slurm N");
    }
  }

  /** Whether output is printed while its job runs. */
  public boolean printsLive() {
    return lineBuffer || ungrouped;
  }

  public static Settings of(BatchOptions options) {
    return (Settings) options;
  }
}
