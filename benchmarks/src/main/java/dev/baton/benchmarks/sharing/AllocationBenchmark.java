package dev.baton.benchmarks.sharing;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.SchedulerClient;
import dev.baton.resource.SchedulerProxy;
import dev.baton.resource.Topology;
import dev.baton.resource.VirtualProcessor;
import dev.baton.resource.allocation.Allocator;
import dev.baton.resource.allocation.Demand;
import dev.baton.resource.allocation.Holding;
import dev.baton.resource.allocation.Machine;
import dev.baton.resource.allocation.Move;
import dev.baton.resource.allocation.Standing;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** What the resource manager's slow path and fast path cost. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(3)
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public class AllocationBenchmark {
  /** 1,024 CPUs on 16 nodes, and 100 schedulers that all want one more core. */
  @State(Scope.Thread)
  public static class LargeMachine {
    @Param({"BUSY", "IDLE"})
    public Holding.State cores;

    private final Topology topology = Topology.uniform(16, 64);
    final Machine machine =
        new Machine(
            topology.cpus().stream()
                .map(
                    cpu ->
                        new Machine.Cpu(
                            cpu.id(),
                            cpu.node(),
                            cpu.core(),
                            /* efficient= */ false,
                            /* allowed= */ true))
                .toList(),
            topology::distance,
            topology.cpus().size(),
            0);
    final List<Demand> demands = new ArrayList<>();
    final List<Standing> standings = new ArrayList<>();

    @Setup
    public void deal() {
      Random random = new Random(1);
      boolean[] usable = machine.usableCpus(topology.cpuIds());
      for (int scheduler = 0; scheduler < 100; scheduler++) {
        int weight = 1 + random.nextInt(5);
        demands.add(
            new Demand(
                0,
                1_024,
                weight,
                Thread.NORM_PRIORITY,
                usable,
                new ArrayList<>(),
                Demand.Want.CORE,
                -1));
        standings.add(
            new Standing(
                random.nextDouble(), /* fresh= */ false, 0, -1, /* protectedTurn= */ false));
      }
      for (int cpu = 0; cpu < 1_024; cpu++) {
        Holding holding = new Holding(cpu, cores, Allocator.TURN_NANOS);
        demands.get(random.nextInt(100)).holdings().add(holding);
      }
    }
  }

  /** A scheduler without rivals that gives back each virtual processor as it gets it. */
  @State(Scope.Thread)
  public static class LoneScheduler implements SchedulerClient {
    final SchedulerProxy proxy =
        ResourceManager.shared().register(SchedulerPolicy.defaults(), this);

    @Override
    public void granted(VirtualProcessor processor) {
      proxy.release(processor);
    }

    @Override
    public void recalled(VirtualProcessor processor) {}

    @TearDown
    public void close() {
      proxy.close();
    }
  }

  @Benchmark
  public List<Move> decide(LargeMachine state) {
    return Allocator.decide(state.machine, 1_024, state.demands, state.standings, List.of());
  }

  @Benchmark
  public void requestAndRelease(LoneScheduler state) {
    state.proxy.request(SchedulerProxy.ANY_NODE);
  }
}
