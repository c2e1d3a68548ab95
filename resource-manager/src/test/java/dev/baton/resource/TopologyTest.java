package dev.baton.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.Topology.CoreKind;
import dev.baton.resource.Topology.Cpu;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import oshi.hardware.CentralProcessor.LogicalProcessor;
import oshi.hardware.CentralProcessor.PhysicalProcessor;

class TopologyTest {
  private static final String CPU = "sys/devices/system/cpu/";

  @TempDir Path folder;

  private static final class Deaf implements SchedulerClient {
    @Override
    public void granted(VirtualProcessor processor) {}

    @Override
    public void recalled(VirtualProcessor processor) {}
  }

  @Test
  void uniformNodesLieOnALine() {
    Topology topology = Topology.uniform(4, 2);
    assertThat(topology.distance(1, 1)).isEqualTo(10);
    assertThat(topology.distance(3, 1)).isEqualTo(30);
    assertThat(topology.node(2).cpus()).containsExactly(4, 5);
    assertThat(topology.nearest(3, IdSet.of(0, 2))).isEqualTo(2);
  }

  @Test
  void aKernelWithoutNumaOrTopologyFilesIsFlat() throws IOException {
    new FakeRoot(folder).write(CPU + "online", "0-2").write("proc/meminfo", "MemTotal:  4 kB");
    Topology topology = Topology.read(folder);
    assertThat(topology.cores()).hasSize(3);
    assertThat(topology.nodes()).singleElement().returns(4096L, Topology.Node::memoryBytes);
  }

  @Test
  void withoutAListOfOnlineCpusTheirFoldersCount() throws IOException {
    new FakeRoot(folder)
        .write(CPU + "cpu0/topology/core_id", "0")
        .write(CPU + "cpu1/online", "0")
        .write(CPU + "cpu12/online", "1")
        .write(CPU + "cpuidle/current_driver", "none");
    assertThat(Topology.read(folder).cpuIds()).containsExactly(0, 12);
  }

  @Test
  void littleCoresAreToldByTheirCapacity() throws IOException {
    new FakeRoot(folder)
        .write(CPU + "online", "0-1")
        .write(CPU + "cpu0/cpu_capacity", "446")
        .write(CPU + "cpu1/cpu_capacity", "1024");
    assertThat(Topology.read(folder).cpus())
        .map(Cpu::kind)
        .containsExactly(CoreKind.EFFICIENCY, CoreKind.PERFORMANCE);
  }

  @Test
  void aSchedulerBeginsOnTheOutlineAndLaterGetsWholeCoresFirst() {
    FakeRoot root = new FakeRoot(folder).write(CPU + "online", "0-3");
    ResourceManager manager = new ResourceManager(folder, /* binds= */ false);
    try (SchedulerProxy early = manager.register(SchedulerPolicy.defaults(), new Deaf())) {
      assertThat(early.capacity()).isEqualTo(4);
      // Written only now, so it shows below only if it had not been read by then.
      root.write(CPU + "cpu0/topology/thread_siblings_list", "0-1")
          .write(CPU + "cpu2/topology/thread_siblings_list", "2-3");
      assertThat(manager.topology().cores()).hasSize(2);
      assertThat(List.of(early.tryAcquire().cpu(), early.tryAcquire().cpu())).containsExactly(0, 2);
    }
  }

  @Test
  void aDamagedDumpIsRefused() {
    new FakeRoot(folder).write(CPU + "online", "0-x");
    assertThatIOException().isThrownBy(() -> Topology.read(folder)).withMessageContaining("0-x");
  }

  @Test
  void elsewhereThanLinuxOshisWordIsTaken() {
    Topology topology =
        OshiTopology.of(
            List.of(
                new LogicalProcessor(0, 0, 0, 0, 0),
                new LogicalProcessor(1, 0, 0, 0, 0),
                new LogicalProcessor(0, 0, 1, 1, 1)),
            List.of(new PhysicalProcessor(0, 0, 1, ""), new PhysicalProcessor(1, 0, 0, "")),
            8192);
    assertThat(topology.cpus())
        .containsExactly(
            new Cpu(0, 0, 0, 0, CoreKind.PERFORMANCE),
            new Cpu(1, 0, 0, 0, CoreKind.PERFORMANCE),
            new Cpu(2, 1, 1, 1, CoreKind.EFFICIENCY));
    assertThat(topology.distance(0, 1)).isEqualTo(20);
    assertThat(topology.nodes()).map(Topology.Node::memoryBytes).containsExactly(4096L, 4096L);
  }

  @Test
  void listsAreReadAndWrittenAsTheKernelDoes() {
    assertThat(IdSet.parse("8, 0-2,3,1099\n\0")).hasToString("0-3,8,1099");
    assertThat(IdSet.parse("\n")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-1", "3-1", "1,,2", "1-", "a", "0-99999999"})
  void badListsAreRefused(String list) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> IdSet.parse(list))
        .withMessageContaining(list);
  }
}
