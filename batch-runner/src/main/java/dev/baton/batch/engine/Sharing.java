package dev.baton.batch.engine;

import dev.baton.batch.BatchException;
import dev.baton.batch.placement.Allowance;
import dev.baton.batch.placement.Backlog;
import dev.baton.batch.placement.Demand;
import dev.baton.batch.placement.Division;
import dev.baton.batch.placement.Holding;
import dev.baton.batch.placement.Placement;
import dev.baton.batch.placement.Placer;
import dev.baton.batch.placement.Share;
import dev.baton.batch.sharing.Activity;
import dev.baton.batch.sharing.Enclosure;
import dev.baton.batch.sharing.Ledger;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A run's dealings with the rest of its host: it learns what other runners and other processes use,
 * and tells the runners what it uses itself. The dispatcher's lock guards it.
 */
final class Sharing implements AutoCloseable {
  /** So long a run waits for a CPU of its own, before it starts a job without one. */
  private static final long PATIENCE_MILLIS = 1000;

  /** For so long a runner that has the whole host goes on without looking for newcomers. */
  private static final long LOOK_INTERVAL_NANOS = 10_000_000;

  private final Run run;
  private final Site site;
  private final Placer placer;
  private final Backlog<Ticket> backlog;
  private final Collection<Execution> running;
  private final BitSet cpus;
  private final Activity activity;
  private final long process = ProcessHandle.current().pid();
  private final long group = Enclosure.group();
  private @Nullable Ledger ledger;
  private List<Holding> peers = List.of();
  private long firstWait = Long.MAX_VALUE;
  private long waitingSince = Long.MAX_VALUE;
  private @Nullable String problem;
  private boolean holdsAllCpus;
  private long lastLook;
  private boolean usesMemory;

  Sharing(
      Run run, Site site, Placer placer, Backlog<Ticket> backlog, Collection<Execution> running) {
    this.run = run;
    this.site = site;
    this.placer = placer;
    this.backlog = backlog;
    this.running = running;
    cpus = site.machine().cpus();
    try {
      ledger = Ledger.join(Enclosure.scope());
    } catch (IOException | UnsupportedOperationException e) {
      giveUp(e);
    }
    activity = Activity.on(cpus, site.pins() && cpus.cardinality() > 1 && !isFilledAtOnce());
  }

  /** If so, it does not matter which CPUs are taken first. */
  private boolean isFilledAtOnce() {
    return site.isList()
        && run.options.slots() == 0
        && run.tally.progress().total() >= cpus.cardinality()
        && run.options.memory() == 0
        && site.machine().cpuLimit() == cpus.cardinality();
  }

  /**
   * Runs {@code starter} with the placer up to date, while no other runner can take anything.
   *
   * @param starter starts what fits, and returns whether the run would start more if it had room
   * @return whether a job now waits for other runners
   */
  boolean decide(BooleanSupplier starter) {
    // While one job only takes another's CPUs, the ledger stays true.
    if (holdsAllCpus && !usesMemory && System.nanoTime() - lastLook < LOOK_INTERVAL_NANOS) {
      boolean unused = starter.getAsBoolean();
      if (placer.isFull()) {
        return false;
      }
    }
    if (ledger != null) {
      try {
        ledger.update(others -> decideAmong(others, starter));
        return waitingSince != Long.MAX_VALUE;
      } catch (IOException e) {
        close();
        giveUp(e);
      }
    }
    decideAmong(List.of(), starter);
    return false;
  }

  private Holding decideAmong(List<Holding> others, BooleanSupplier starter) {
    peers = others;
    long now = System.currentTimeMillis();
    placer.allow(peers.isEmpty() ? Allowance.alone(activity.busy()) : allowance(now));
    int before = running.size();
    Demand next = starter.getAsBoolean() ? backlog.firstDemand() : null;
    boolean waits = next != null && !peers.isEmpty() && placer.roomFor(next) > 0;
    waitingSince =
        !waits ? Long.MAX_VALUE : running.size() > before ? now : Math.min(waitingSince, now);
    firstWait = Math.min(firstWait, waitingSince);
    Holding own = holding(waits ? next : null);
    lastLook = System.nanoTime();
    holdsAllCpus = peers.isEmpty() && own.pinned().equals(cpus);
    return own;
  }

  private Allowance allowance(long now) {
    List<Holding> rivals = new ArrayList<>(peers);
    if (running.isEmpty()) {
      // Such a runner's memory may be promised to the very job that has started this one.
      rivals.replaceAll(
          peer ->
              peer.memory().held() > 0 && Enclosure.isAround(peer.process())
                  ? peer.withoutMemory()
                  : peer);
    }
    // One job always runs, so runners that feed or await each other cannot deadlock.
    int jobs = Math.max(run.options.slots(), now - firstWait >= PATIENCE_MILLIS ? 1 : 0);
    return new Division(site.machine(), holding(null), rivals)
        .allowance(jobs, activity.busy(), activity.unusedCpus());
  }

  /** What this run holds, and what it wants if a job with the demand {@code next} waits. */
  private Holding holding(@Nullable Demand next) {
    BitSet pinned = new BitSet();
    Map<Integer, Long> memoryByNode = new HashMap<>();
    long cpuCount = 0;
    long memory = 0;
    for (Execution execution : running) {
      Placement placement = execution.placement;
      cpuCount += placement.cpus().size();
      if (placement.pinned() && site.pins()) {
        placement.cpus().forEach(pinned::set);
      }
      // A job that has ended may be waiting for another runner to read its output.
      if (placement.demand().memory() > 0 && !execution.hasEnded()) {
        memory += placement.demand().memory();
        placement.memory().forEach((node, bytes) -> memoryByNode.merge(node, bytes, Long::sum));
      }
    }
    Share cpuShare = new Share(cpuCount, 0, 0);
    Share memoryShare = new Share(memory, 0, 0);
    if (next != null) {
      long jobs = Math.min(backlog.size(), placer.roomFor(next));
      int width = placer.width(next);
      cpuShare = new Share(cpuCount, placer.isDeniedMemory(next) ? 0 : jobs * width, width);
      memoryShare = new Share(memory, jobs * next.memory(), next.memory());
    }
    return new Holding(
        process,
        group,
        run.options.slots() > 0,
        cpus,
        pinned,
        cpuShare,
        memoryShare,
        memoryByNode,
        waitingSince);
  }

  /** Says that a job with this demand is to come. */
  void expect(Demand demand) {
    usesMemory |= demand.memory() > 0;
  }

  /** Counts the CPU time that a job has used since it was last counted. */
  void count(Execution execution) {
    activity.credit(execution.placement, execution.takeCpuMillis());
  }

  boolean isTimeToMeasure() {
    return activity.isPeriodOver();
  }

  /** Ends a period of measurement, and returns the jobs that would be better off unpinned. */
  List<Execution> measure() {
    running.forEach(this::count);
    activity.endPeriod(
        Math.min(cpus.cardinality(), peers.stream().mapToLong(peer -> peer.loadOn(cpus)).sum()));
    return running.stream()
        .filter(
            job ->
                site.pins() && job.placement.pinned() && activity.isCrowded(job.placement.cpus()))
        .toList();
  }

  /** What the user should hear of, if anything. */
  @Nullable String news() {
    Demand next = backlog.firstDemand();
    boolean starved =
        next != null
            && running.isEmpty()
            && placer.isDeniedMemory(next)
            && System.currentTimeMillis() - waitingSince >= PATIENCE_MILLIS;
    return starved
        ? "waiting for memory that your other runners on this host have promised to their jobs"
        : problem;
  }

  private void giveUp(Exception cause) {
    if (cause instanceof IOException failure) {
      problem =
          new BatchException("share this host with other runners (see BATON_RUNTIME_DIR)", failure)
              .getMessage();
    }
  }

  @Override
  public void close() {
    try {
      if (ledger != null) {
        ledger.close();
      }
    } catch (IOException e) {
      // Without its lock, the row no longer counts.
    }
    ledger = null;
  }
}
