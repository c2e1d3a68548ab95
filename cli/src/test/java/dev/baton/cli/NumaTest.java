package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each job reports the mask and the memory policy that the kernel really gave it. */
@Tag("external")
class NumaTest {
  @TempDir Path folder;

  @Test
  @Timeout(180)
  void onAKernelWithTwoNodes() throws Exception {
    String script =
        """
        cat > show <<'END'
        while read -r key value; do [ $key = Cpus_allowed_list: ] && cpus=$value; done < /proc/$$/status
        read -r _ policy < /proc/$$/numa_maps; echo "$cpus ${policy%% file=*}"
        END
        cat > plan.toml <<'END'
        jobs.wide = { command = ". ./show", cpus = 3 }
        jobs.far = { command = ". ./show", cpus = 2, node = 1, after = "wide" }
        jobs.large = { command = ". ./show", memory = "600M", after = "far" }
        jobs.other = { command = ". ./show", memory = "600M", after = "far" }
        END
        cat > guest <<'END'
        alone() { BATON_RUNTIME_DIR=$(mktemp -d) "$@"; }
        alone "$1" run -k --plan plan.toml > preferred &
        alone taskset -c 1-3 "$1" run --mem-policy interleave -j1 '. ./show #' ::: a > interleave &
        export BATON_RUNTIME_DIR=/dev/shm
        job='. ./show > {}; until [ -s first -a -s second ]; do sleep 0.3; done'
        "$1" run --mem-policy bind --cpus 2 "$job" ::: first &
        "$1" run --mem-policy bind --cpus 2 "$job" ::: second
        wait
        END
        "$PROJECT/.ci/numa-vm" --timeout 150 bash guest "$(type -P baton)"
        head -n 2 preferred; tail -n 2 preferred | sort; cat interleave; sort first second
        """;
    // Which CPUs of a node are taken depends on which the other JVMs keep busy.
    assertThat(Terminal.withLauncher(folder).run(script))
        .matches(
            """
            (0-2|1-3|0-1,3|0,2-3) prefer \\(many\\):0-1
            2-3 prefer:1
            [01] prefer:0
            [23] prefer:1
            1-3 interleave:0-1
            0-1 bind:0
            2-3 bind:1
            """);
  }

  /** Docker's default filter denies memory policies, and allows CPU masks. */
  @Test
  void whereMemoryPoliciesAreDeniedJobsAreStillPinned() throws Exception {
    String script =
        """
        strace -f -qq --seccomp-bpf -o /dev/null -e trace=set_mempolicy -e inject=set_mempolicy:error=EPERM \\
          baton run --mem-policy bind 'env -u OMP_NUM_THREADS nproc #' ::: a b c
        """;
    assertThat(new Terminal(folder).run(script))
        .matches("baton: jobs run without a memory policy: .*SYS_NICE.*\n1\n1\n1\n");
  }

  @Test
  void aDryRunPlansForAnotherMachine() throws Exception {
    String script =
        """
        tar -xzf "$SHARED/topologies/power9-gpu-memory-nodes.tar.gz"
        baton run --dry-run --root . --no-smt -j2 'x -t {cpus} -n {node}' ::: a b
        """;
    assertThat(new Terminal(folder).run(script))
        .isEqualTo(
            """
            # job 1: cpus 0,4,8,12, node 0, memory preferred 0, OMP_NUM_THREADS=4; runs because it has not run here before
            x -t 4 -n 0 a
            # job 2: cpus 88,92,96,100, node 8, memory preferred 8, OMP_NUM_THREADS=4; runs because it has not run here before
            x -t 4 -n 8 b
            """);
  }
}
