package dev.baton.resource;

import static dev.baton.resource.Simulation.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.policy.Binding;
import dev.baton.resource.Budget.Limit;
import dev.baton.resource.Simulation.Player;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
  private static final Topology HOST = Topology.uniform(2, 96);

  private FakeRoot root;

  @BeforeEach
  void makeRoot(@TempDir Path folder) {
    root = new FakeRoot(folder);
  }

  private BudgetReader reader() {
    return new BudgetReader(root.path());
  }

  @Test
  void withoutAnyFileTheWholeMachineIsAllowed() {
    assertThat(reader().read(HOST)).isEqualTo(Budget.whole(HOST));
  }

  @ParameterizedTest
  @CsvSource({
    "400000 100000, 4, QUOTA",
    "290000 100000, 2, QUOTA",
    "10000 100000, 1, QUOTA",
    "max 100000, 192, MACHINE",
    "50000000 100000, 192, MACHINE"
  })
  void aQuotaRoundsDownToNoLessThanOneAndChoosesNoCpus(String quota, int count, Limit limit) {
    root.unified("/pod").write("sys/fs/cgroup/pod/cpu.max", quota);
    Budget budget = reader().read(HOST);
    assertThat(budget.count()).isEqualTo(count);
    assertThat(budget.limit()).isEqualTo(limit);
    assertThat(budget.cpus()).hasSize(192);
  }

  @Test
  void anAffinityMaskIsToldFromACpuset() {
    root.unified("/a/b").write("sys/fs/cgroup/a/cpuset.cpus.effective", "0-7").allow("0-7", "0");
    assertThat(reader().read(HOST)).hasToString("8 of CPUs 0-7, set by the cgroup's cpuset");
    root.allow("2,4", "0");
    assertThat(reader().read(HOST)).hasToString("2 of CPUs 2,4, set by the affinity mask");
    assertThat(reader().read(HOST).memoryNodes()).containsExactly(0);
  }

  @Test
  void version1IsReadBesideAnEmptyVersion2Mount() {
    root.write(
            "proc/self/mountinfo",
            """
            1 0 0:1 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset
            2 0 0:2 / /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct
            3 0 0:3 / /sys/fs/cgroup/my\\040memory rw - cgroup cgroup rw,memory
            4 0 0:4 / /sys/fs/cgroup/pids rw - cgroup cgroup rw,pids
            5 0 0:5 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw""")
        .write("proc/self/cgroup", "4:pids:/\n3:memory:/m\n2:cpu,cpuacct:/a/b:c\n1:cpuset:/\n0::/")
        .write("sys/fs/cgroup/cpu,cpuacct/a/cpu.cfs_quota_us", "150000")
        .write("sys/fs/cgroup/cpu,cpuacct/a/cpu.cfs_period_us", "50000")
        .write("sys/fs/cgroup/cpu,cpuacct/a/cpu.stat", "nr_throttled 7\nthrottled_time 9000")
        .write("sys/fs/cgroup/cpu,cpuacct/a/b:c/cpu.cfs_quota_us", "-1")
        .write("sys/fs/cgroup/my memory/memory.limit_in_bytes", "9223372036854771712")
        .write("sys/fs/cgroup/my memory/m/memory.limit_in_bytes", "1048576")
        .write("sys/fs/cgroup/pids/pids.max", "max");
    Budget budget = reader().read(HOST);
    assertThat(budget.count()).isEqualTo(3);
    assertThat(budget.memoryLimit()).hasValue(1 << 20);
    assertThat(budget.pidLimit()).isEmpty();
    assertThat(reader().throttling()).isEqualTo(new Budget.Throttling(7, 9_000));
  }

  @Test
  void aContainerWhoseOwnCgroupIsTheMountIsUnderstood() {
    root.write("proc/self/mountinfo", "2 0 0:2 /docker/abc /cg ro - cgroup cgroup rw,cpu")
        .write("proc/self/cgroup", "2:cpu:/docker/abc")
        .write("cg/cpu.cfs_quota_us", "200000")
        .write("cg/cpu.cfs_period_us", "100000");
    assertThat(reader().read(HOST).count()).isEqualTo(2);
  }

  @Test
  void theTightestAncestorIsFollowedWhileWorkRuns() {
    root.unified("/parent/leaf")
        .write("sys/fs/cgroup/parent/cpu.max", "200000 100000")
        .write("sys/fs/cgroup/parent/pids.max", "500")
        .write("sys/fs/cgroup/parent/leaf/cpu.max", "max 100000")
        .write("sys/fs/cgroup/parent/leaf/pids.max", "900");
    Simulation simulation = new Simulation(HOST, reader());
    Player player = simulation.add().flood();
    assertThat(player.held).hasSize(2);
    assertThat(simulation.manager.budget().pidLimit()).hasValue(500);
    for (int quota : new int[] {3, 1}) {
      root.write("sys/fs/cgroup/parent/cpu.max", quota + "00000 100000");
      simulation.run(300);
      assertThat(player.held).hasSize(quota);
      assertThat(player.proxy.capacity()).isEqualTo(quota);
    }
  }

  @Test
  void underAQuotaSchedulersOnDifferentNodesShareTheCount() {
    root.unified("/").write("sys/fs/cgroup/cpu.max", "400000 100000");
    Simulation simulation = new Simulation(HOST, reader());
    Player first = simulation.add(policy().nodes(0)).flood();
    Player second = simulation.add(policy().nodes(1)).flood();
    simulation.run(100);
    assertThat(first.held).map(VirtualProcessor::node).containsExactly(0, 0);
    assertThat(second.held).map(VirtualProcessor::node).containsExactly(1, 1);
  }

  @Test
  void processesUnderAQuotaChooseDifferentCpus() {
    root.unified("/").write("sys/fs/cgroup/cpu.max", "100000 100000");
    Set<Integer> chosen = new HashSet<>();
    for (int process = 0; process < 30; process++) {
      chosen.addAll(new Simulation(HOST, reader()).add().flood().cpus());
    }
    assertThat(chosen).hasSizeGreaterThan(10);
    assertThat(HOST.nodesOf(IdSet.copyOf(chosen))).containsExactly(0, 1);
  }

  @Test
  void pinnedWorkersAreGrantedAfreshWhenTheCpusetChanges() {
    root.allow("0-3", "0");
    Simulation simulation = new Simulation(HOST, reader());
    Player pinned = simulation.add(policy().binding(Binding.CORE)).want(1);
    Player unpinned = simulation.add().want(1);
    root.allow("0-2", "0");
    simulation.run(300);
    assertThat(pinned.recalls).isEqualTo(1);
    assertThat(pinned.held).hasSize(1);
    assertThat(unpinned.recalls).isZero();
  }

  @Test
  void workMovesWhenTheCpusetDoesEvenOffItsStrictNode() {
    root.allow("0-1,96-97", "0-1");
    Simulation simulation = new Simulation(HOST, reader());
    Player player = simulation.add(policy().nodes(1)).flood();
    assertThat(player.cpus()).hasToString("96-97");
    root.allow("0-1", "0");
    simulation.run(300);
    assertThat(player.cpus()).hasToString("0-1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> simulation.add(policy().nodes(1)))
        .withMessage("node 1 has no CPU that this process may use; allowed: 0");
    root.allow("0-1,96-98", "0-1");
    simulation.run(300);
    assertThat(player.cpus()).hasToString("96-98");
  }
}
