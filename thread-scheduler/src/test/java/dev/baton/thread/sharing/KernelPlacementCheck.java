package dev.baton.thread.sharing;

import dev.baton.Location;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.policy.Binding;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.Affinity;
import dev.baton.resource.Budget;
import dev.baton.resource.IdSet;
import dev.baton.resource.MemoryPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.Topology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Asks a real kernel where chores ran, and changes its limits under running schedulers. It must be
 * root in a throwaway machine of two nodes with two CPUs each; {@code .ci/resources} provides one.
 */
public final class KernelPlacementCheck {
  private static final Path CGROUPS = Path.of("/sys/fs/cgroup");
  private static final Path PARENT = CGROUPS.resolve("baton-check");
  private static final ResourceManager MANAGER = ResourceManager.shared();

  /** What the kernel says of the calling thread. */
  private record Place(int cpu, String mask, MemoryPolicy memory) {
    static Place here() {
      return new Place(Affinity.currentCpu(), Affinity.cpus().toString(), Affinity.memoryPolicy());
    }
  }

  private KernelPlacementCheck() {}

  public static void main(String[] arguments) throws Exception {
    Topology topology = MANAGER.topology();
    expect("node 1", topology.node(1).cpus().toString(), "2-3");
    expect("the distance", topology.distance(0, 1), 20);
    write(CGROUPS.resolve("cgroup.subtree_control"), "+cpu +cpuset");
    Files.createDirectories(PARENT.resolve("leaf"));
    write(PARENT.resolve("leaf/cgroup.procs"), Long.toString(ProcessHandle.current().pid()));

    coreBindingPinsEachWorkerToItsOwnCpu();
    strictNodesHold(Binding.NODE, MemoryPolicy.preferred(1));
    strictNodesHold(Binding.AUTO, MemoryPolicy.DEFAULT);
    aGroupRunsOnItsNode();
    defaultWorkersAreUnpinnedEvenIfAPinnedOneStartsThem();
    schedulersFollowTheCpuset(Binding.CORE);
    schedulersFollowTheCpuset(Binding.AUTO);
    schedulersFollowAnAncestorsQuota();
    System.out.println("All placement checks passed");
  }

  private static void coreBindingPinsEachWorkerToItsOwnCpu() {
    Set<Place> places = ConcurrentHashMap.newKeySet();
    try (Scheduler scheduler = Scheduler.create(policy(Binding.CORE).build());
        Load load = new Load(scheduler, 16, () -> places.add(Place.here()))) {
      Load.await("chores have run on four CPUs", () -> places.size() >= 4);
      load.awaitMore(200);
    }
    expect("places", places.size(), 4);
    for (Place place : places) {
      MemoryPolicy memory = MemoryPolicy.preferred(place.cpu() / 2);
      expect("a pinned chore", place, new Place(place.cpu(), "" + place.cpu(), memory));
    }
  }

  private static void strictNodesHold(Binding binding, MemoryPolicy memory) {
    Set<Place> places = ConcurrentHashMap.newKeySet();
    try (Scheduler scheduler = Scheduler.create(policy(binding).nodes(1).build());
        Load load = new Load(scheduler, 16, () -> places.add(Place.here()))) {
      expect("virtual processors", scheduler.virtualProcessorCount(), 2);
      load.awaitMore(500);
    }
    for (Place place : places) {
      expect("the node", place.cpu() / 2, 1);
      expect("a chore on node 1", place, new Place(place.cpu(), "2-3", memory));
    }
  }

  private static void aGroupRunsOnItsNode() throws Exception {
    try (Scheduler scheduler = Scheduler.create(policy(Binding.NODE).build())) {
      // Leaves it an idle core on each node. Gaining one is only tried if nobody is rebalancing.
      try (Load unused = new Load(scheduler, 16)) {
        awaitCount(scheduler, 4);
      }
      for (int node : new int[] {1, 0, 1}) {
        Load.await("the scheduler is idle", () -> scheduler.metrics().activeProcessors() == 0);
        ScheduleGroup group = scheduler.createGroup("near", Location.node(node));
        expect(
            "the group's node",
            CompletableFuture.supplyAsync(Place::here, group).get().cpu() / 2,
            node);
      }
    }
  }

  private static void defaultWorkersAreUnpinnedEvenIfAPinnedOneStartsThem() throws Exception {
    try (Scheduler pinned = Scheduler.create(policy(Binding.CORE).nodes(1).build());
        Scheduler plain = Scheduler.create(SchedulerPolicy.defaults())) {
      for (int i = 0; i < 20; i++) {
        Place place = pinned.invoke(() -> plain.submit(Place::here)).get();
        expect("a default chore", place, new Place(place.cpu(), "0-3", MemoryPolicy.DEFAULT));
      }
    }
  }

  private static void schedulersFollowTheCpuset(Binding binding) {
    Set<Place> places = ConcurrentHashMap.newKeySet();
    try (Scheduler scheduler = Scheduler.create(policy(binding).build());
        Load load = new Load(scheduler, 16, () -> places.add(Place.here()))) {
      for (String list : new String[] {"0-3", "1-2", "0-3"}) {
        IdSet cpus = IdSet.parse(list);
        write(PARENT.resolve("cpuset.cpus"), list);
        awaitCount(scheduler, cpus.size());
        Set<String> masks = ConcurrentHashMap.newKeySet();
        if (binding == Binding.CORE) {
          cpus.forEach(cpu -> masks.add(cpu.toString()));
        } else {
          masks.add(list);
        }
        Load.await(
            "the masks under " + binding + " are " + masks,
            () -> {
              places.clear();
              load.awaitMore(300);
              return Set.copyOf(places.stream().map(Place::mask).toList()).equals(masks);
            });
        expect(
            "the limit",
            MANAGER.budget().limit(),
            cpus.size() < 4 ? Budget.Limit.CPUSET : Budget.Limit.MACHINE);
      }
    }
  }

  private static void schedulersFollowAnAncestorsQuota() {
    AtomicInteger running = new AtomicInteger();
    AtomicInteger peak = new AtomicInteger();
    Runnable counted =
        () -> {
          peak.accumulateAndGet(running.incrementAndGet(), Math::max);
          Load.chore();
          running.decrementAndGet();
        };
    try (Scheduler scheduler = Scheduler.create(SchedulerPolicy.defaults());
        Load load = new Load(scheduler, 16, counted)) {
      awaitCount(scheduler, 4);
      long overshoots = scheduler.metrics().overshoots();
      write(PARENT.resolve("cpu.max"), "190000 100000");
      awaitCount(scheduler, 1);
      peak.set(0);
      load.awaitMore(500);
      // A worker that seemed blocked, and lost its virtual processor, still finishes its chore.
      int most = peak.get();
      long excused = scheduler.metrics().overshoots() - overshoots;
      expect("chores at once, overshoot aside", Math.max(1, most - excused), 1L);
      expect("the limit", MANAGER.budget().limit(), Budget.Limit.QUOTA);
      expect("the mask", scheduler.invoke(Place::here).mask(), "0-3");
      write(PARENT.resolve("cpu.max"), "300000 100000");
      awaitCount(scheduler, 3);
    }
  }

  /** Asks only the scheduler, since a call of {@code budget()} would itself notice the change. */
  private static void awaitCount(Scheduler scheduler, int count) {
    Load.await(
        count + " virtual processors run",
        () ->
            scheduler.virtualProcessorCount() == count
                && scheduler.metrics().activeProcessors() == count);
  }

  private static SchedulerPolicy.Builder policy(Binding binding) {
    return SchedulerPolicy.builder().binding(binding);
  }

  private static void expect(String what, Object actual, Object expected) {
    if (!actual.equals(expected)) {
      throw new AssertionError(what + " is " + actual + ", not " + expected);
    }
  }

  private static void write(Path file, String text) {
    try {
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
