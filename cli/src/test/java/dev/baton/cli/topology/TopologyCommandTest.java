package dev.baton.cli.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class TopologyCommandTest {
  @TempDir Path dump;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @BeforeEach
  void writeMachine() throws IOException {
    write("cpu/online", "0-1,4-5");
    for (int cpu : new int[] {0, 1, 4, 5}) {
      write("cpu/cpu" + cpu + "/topology/physical_package_id", cpu < 4 ? "0" : "1");
      write("cpu/cpu" + cpu + "/topology/thread_siblings_list", cpu < 4 ? "0-1" : "" + cpu);
    }
    write("node/online", "0,3,9");
    write("node/node0/cpulist", "0-1");
    write("node/node3/cpulist", "4-5");
    write("node/node0/distance", "10 21 80");
    write("node/node3/distance", "21 10 80");
    write("node/node9/distance", "80 80 10");
    write("node/node0/meminfo", "Node 0 MemTotal:  2097152 kB");
    write("node/node9/meminfo", "Node 9 MemTotal:  524288 kB");
  }

  @Test
  void drawsADump() {
    assertThat(run("--root", dump.toString())).isZero();
    assertThat(out.toString())
        .isEqualTo(
            """
            Machine: 2 packages, 3 nodes, 3 cores, 4 CPUs
            |-- Package 0
            |   `-- Node 0: CPUs 0-1, 2.0 GiB
            |       `-- Core 0: CPUs 0-1
            |-- Package 1
            |   `-- Node 3: CPUs 4-5
            |       `-- Cores 1-2: CPUs 4-5
            `-- Node 9: no CPU, 512 MiB

            Distances
              node    0    3    9
                 0   10   21   80
                 3   21   10   80
                 9   80   80   10

            Budget: 4 CPUs, set by the machine's online CPUs
              Allowed CPUs   0-1,4-5
              Memory nodes   0,9
            """);
  }

  @Test
  void jsonHasTheKernelsNumbersAndUniqueCores() {
    assertThat(run("--root", dump.toString(), "--json")).isZero();
    assertThat(out.toString())
        .contains("{\"id\":1,\"core\":0,\"package\":0,\"node\":0,")
        .contains("{\"id\":5,\"core\":2,\"package\":1,\"node\":3,")
        .contains("\"distances\":{\"0\":21,\"3\":10,\"9\":80}");
  }

  @Test
  void showsThisMachine() {
    assertThat(run()).isZero();
    assertThat(out.toString()).startsWith("Machine: ").contains("Budget: ");
  }

  @Test
  void refusesAFolderThatIsNoDump() {
    assertThat(run("--root", dump.resolve("sys").toString())).isNotZero();
    assertThat(err.toString()).contains("has no sys/devices/system/cpu");
  }

  private int run(String... arguments) {
    return new CommandLine(new TopologyCommand())
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err, true))
        .execute(arguments);
  }

  private void write(String name, String text) throws IOException {
    Path file = dump.resolve("sys/devices/system").resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text + "\n");
  }
}
