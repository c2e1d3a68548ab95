package dev.baton.batch.spec;

import dev.baton.batch.BatchOptions;
import dev.baton.batch.BatchOptions.Layout;
import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.BatchOptions.MemoryMode;
import dev.baton.batch.system.StandardStreams;
import dev.baton.batch.units.Quantities;
import java.io.FileDescriptor;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks and collects what becomes {@link Settings}. */
public final class SettingsBuilder extends BatchOptions.Builder {
  private int slots;
  private int cpus;
  private long memory;
  private Layout layout = Layout.COMPACT;
  private boolean smt = true;
  private MemoryMode memoryMode = MemoryMode.PREFERRED;
  private int attempts = 1;
  private @Nullable Duration timeout;
  private Duration grace = Duration.ofSeconds(5);
  private Halt halt = Halt.NEVER;
  private boolean pipefail = true;
  private boolean threadVariables = true;
  private boolean keepOrder;
  private boolean tag;
  private boolean lineBuffer;
  private @Nullable Path results;
  private @Nullable Path log;
  private LogMode logMode = LogMode.CREATE;
  private List<String> only = List.of();
  private List<String> force = List.of();
  private int shards;
  private List<String> sbatchOptions = List.of();
  private boolean pin = true;
  private Duration delay = Duration.ZERO;
  private double maxLoad;
  private long freeMemory;
  private @Nullable Integer nice;
  private @Nullable Path temporaryFolder;
  private boolean makesDirectories;
  private boolean ungrouped;
  private boolean commandsToOut;
  private boolean commandsToErr;
  private boolean progress;
  private OutputStream out = StandardStreams.output(FileDescriptor.out);
  private OutputStream err = StandardStreams.output(FileDescriptor.err);

  @Override
  public SettingsBuilder slots(int slots) {
    this.slots = (int) Quantities.atLeast(0, slots, "jobs");
    return this;
  }

  @Override
  public SettingsBuilder cpus(int cpus) {
    this.cpus = (int) Quantities.atLeast(0, cpus, "cpus");
    return this;
  }

  @Override
  public SettingsBuilder memory(long memory) {
    this.memory = Quantities.atLeast(0, memory, "memory");
    return this;
  }

  @Override
  public SettingsBuilder layout(Layout layout) {
    this.layout = layout;
    return this;
  }

  @Override
  public SettingsBuilder smt(boolean smt) {
    this.smt = smt;
    return this;
  }

  @Override
  public SettingsBuilder memoryMode(MemoryMode memoryMode) {
    this.memoryMode = memoryMode;
    return this;
  }

  @Override
  public SettingsBuilder attempts(int attempts) {
    this.attempts = (int) Quantities.atLeast(1, attempts, "retries");
    return this;
  }

  @Override
  public SettingsBuilder timeout(@Nullable Duration timeout) {
    this.timeout = timeout == null ? null : Quantities.positive(timeout, "timeout");
    return this;
  }

  @Override
  public SettingsBuilder grace(Duration grace) {
    this.grace = grace;
    return this;
  }

  @Override
  public SettingsBuilder halt(String rule) {
    this.halt = Halt.parse(rule);
    return this;
  }

  @Override
  public SettingsBuilder pipefail(boolean pipefail) {
    this.pipefail = pipefail;
    return this;
  }

  @Override
  public SettingsBuilder threadVariables(boolean threadVariables) {
    this.threadVariables = threadVariables;
    return this;
  }

  @Override
  public SettingsBuilder keepOrder(boolean keepOrder) {
    this.keepOrder = keepOrder;
    return this;
  }

  @Override
  public SettingsBuilder tag(boolean tag) {
    this.tag = tag;
    return this;
  }

  @Override
  public SettingsBuilder lineBuffer(boolean lineBuffer) {
    this.lineBuffer = lineBuffer;
    return this;
  }

  @Override
  public SettingsBuilder results(@Nullable Path results) {
    this.results = results;
    return this;
  }

  @Override
  public SettingsBuilder log(@Nullable Path log) {
    this.log = log;
    return this;
  }

  @Override
  public SettingsBuilder logMode(LogMode logMode) {
    this.logMode = logMode;
    return this;
  }

  @Override
  public SettingsBuilder only(List<String> names) {
    only = List.copyOf(names);
    return this;
  }

  @Override
  public SettingsBuilder force(List<String> names) {
    force = List.copyOf(names);
    return this;
  }

  @Override
  public SettingsBuilder shards(int shards) {
    this.shards = (int) Quantities.atLeast(0, shards, "slurm");
    return this;
  }

  @Override
  public SettingsBuilder sbatchOptions(List<String> sbatchOptions) {
    this.sbatchOptions = List.copyOf(sbatchOptions);
    return this;
  }

  @Override
  public SettingsBuilder pin(boolean pin) {
    this.pin = pin;
    return this;
  }

  @Override
  public SettingsBuilder delay(Duration delay) {
    this.delay = delay;
    return this;
  }

  @Override
  public SettingsBuilder maxLoad(double maxLoad) {
    this.maxLoad = maxLoad;
    return this;
  }

  @Override
  public SettingsBuilder freeMemory(long freeMemory) {
    this.freeMemory = Quantities.atLeast(0, freeMemory, "memfree");
    return this;
  }

  @Override
  public SettingsBuilder nice(@Nullable Integer nice) {
    this.nice = nice;
    return this;
  }

  @Override
  public SettingsBuilder temporaryFolder(@Nullable Path temporaryFolder) {
    this.temporaryFolder = temporaryFolder;
    return this;
  }

  @Override
  public SettingsBuilder makesDirectories(boolean makesDirectories) {
    this.makesDirectories = makesDirectories;
    return this;
  }

  @Override
  public SettingsBuilder ungrouped(boolean ungrouped) {
    this.ungrouped = ungrouped;
    return this;
  }

  @Override
  public SettingsBuilder commandsToOut(boolean commandsToOut) {
    this.commandsToOut = commandsToOut;
    return this;
  }

  @Override
  public SettingsBuilder commandsToErr(boolean commandsToErr) {
    this.commandsToErr = commandsToErr;
    return this;
  }

  @Override
  public SettingsBuilder progress(boolean progress) {
    this.progress = progress;
    return this;
  }

  @Override
  public SettingsBuilder out(OutputStream out) {
    this.out = out;
    return this;
  }

  @Override
  public SettingsBuilder err(OutputStream err) {
    this.err = err;
    return this;
  }

  @Override
  public BatchOptions build() {
    return new Settings(
        slots,
        cpus,
        memory,
        layout,
        smt,
        memoryMode,
        attempts,
        timeout,
        grace,
        halt,
        pipefail,
        threadVariables,
        keepOrder,
        tag,
        lineBuffer,
        results,
        log,
        logMode,
        only,
        force,
        shards,
        sbatchOptions,
        pin,
        delay,
        maxLoad,
        freeMemory,
        nice,
        temporaryFolder,
        makesDirectories,
        ungrouped,
        commandsToOut,
        commandsToErr,
        progress,
        out,
        err);
  }
}
