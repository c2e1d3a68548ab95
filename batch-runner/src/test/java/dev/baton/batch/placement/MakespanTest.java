package dev.baton.batch.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.BatchOptions.Layout;
import dev.baton.resource.Budget;
import dev.baton.resource.Topology;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Mixed widths on real machines' layouts. Time is simulated, so the figures never vary. */
@Tag("external")
class MakespanTest {
  private static final int[][] MIXES = {
    {1, 2, 4}, {1, 1, 1, 1, 2, 2, 4, 8}, {1, 1, 2, 3, 5, 6}, {1, 1, 1, 1, 2, 4, 8, 16}
  };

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
  void staysNearTheLowerBound(String name, @TempDir Path root) throws Exception {
    Path archive =
        Path.of(System.getProperty("baton.shared", "../../shared"), "topologies", name + ".tar.gz");
    Process tar =
        new ProcessBuilder("tar", "-xzf", archive.toString(), "-C", root.toString()).start();
    assertThat(tar.waitFor()).isZero();
    Topology topology = Topology.read(root);
    Machine machine = Machine.of(topology, Budget.whole(topology));
    double worstOfAll = 0;
    for (int[] widths : MIXES) {
      double worst =
          LongStream.range(0, 5)
              .mapToDouble(
                  seed ->
                      Simulation.ratio(
                          machine, Layout.COMPACT, Simulation.mix(machine, widths, seed)))
              .max()
              .orElseThrow();
      System.out.printf("makespan %-24s %-28s %.3f%n", name, Arrays.toString(widths), worst);
      worstOfAll = Math.max(worstOfAll, worst);
    }
    assertThat(worstOfAll).isLessThan(1.15);
  }
}
