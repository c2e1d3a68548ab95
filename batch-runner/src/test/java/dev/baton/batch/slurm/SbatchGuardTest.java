package dev.baton.batch.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SbatchGuardTest {
  @Test
  void everySpellingOfAnotherClusterIsRefused() {
    assertThat(List.of("--clusters=a", "--cluster=a", "--clu", "-Ma", "-vM", "--job=x", "--out=x"))
        .allMatch(SbatchGuard::isOwn);
    assertThat(List.of("--time=5", "-pMain", "--wait-all-nodes=1", "--exclusive", "long", "-Aa"))
        .noneMatch(SbatchGuard::isOwn);
    assertThatThrownBy(() -> SbatchGuard.check(List.of(), Map.of("SBATCH_CLUSTERS", "a")))
        .hasMessageContaining("SBATCH_CLUSTERS");
  }
}
