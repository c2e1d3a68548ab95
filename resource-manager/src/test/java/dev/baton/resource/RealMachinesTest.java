package dev.baton.resource;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.resource.Topology.CoreKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dumps of real machines from hwloc's test data, against what hwloc finds in them. */
@Tag("external")
class RealMachinesTest {
  private static final Path DUMPS =
      Path.of(System.getProperty("baton.shared", "../../shared"), "topologies");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "amd-offline-cpu",
        "amd-sparse-node-ids",
        "arm-128cpu-4node",
        "intel-2socket-smt",
        "intel-hybrid-laptop",
        "power9-gpu-memory-nodes"
      })
  void nodesAndCoresAreHwlocs(String machine) throws Exception {
    Topology topology = read(machine);
    String nodes =
        topology.nodes().stream()
            .filter(node -> !node.cpus().isEmpty())
            .map(node -> "\"" + node.id() + "\":" + List.copyOf(node.cpus()))
            .collect(joining(","));
    List<List<Integer>> cores =
        topology.cores().stream().map(core -> List.copyOf(core.cpus())).toList();
    String found = "{\"nodes\":{" + nodes + "},\"cores\":" + cores + "}";
    assertThat(found)
        .isEqualToIgnoringWhitespace(Files.readString(DUMPS.resolve(machine + ".expected.json")));
    assertThat(topology.isHybrid()).isEqualTo(machine.contains("hybrid"));
  }

  @Test
  void efficiencyCoresAreFound() throws Exception {
    assertThat(read("intel-hybrid-laptop").cpus())
        .allMatch(cpu -> (cpu.kind() == CoreKind.EFFICIENCY) == (cpu.id() >= 12));
  }

  @Test
  void distancesAndMemoryFollowSparseNodeNumbers() throws Exception {
    Topology topology = read("power9-gpu-memory-nodes");
    assertThat(topology.distance(0, 8)).isEqualTo(40);
    assertThat(topology.distance(0, 250)).isEqualTo(80);
    assertThat(topology.node(250).cpus()).isEmpty();
    assertThat(topology.node(250).memoryBytes()).isEqualTo(15L << 30);
    assertThat(topology.packages()).hasSize(2);
  }

  private Topology read(String machine) throws IOException, InterruptedException {
    String archive = DUMPS.resolve(machine + ".tar.gz").toString();
    Process tar = new ProcessBuilder("tar", "xzf", archive, "-C", folder.toString()).start();
    assertThat(tar.waitFor()).as("unpacking %s", archive).isZero();
    return Topology.read(folder);
  }
}
