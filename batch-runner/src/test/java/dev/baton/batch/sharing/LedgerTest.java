package dev.baton.batch.sharing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.batch.placement.Holding;
import dev.baton.batch.placement.Share;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class LedgerTest {
  private static final Holding HOLDING =
      new Holding(
          7,
          8,
          true,
          BitSet.valueOf(new long[] {-1, 5}),
          BitSet.valueOf(new long[] {4}),
          new Share(1, 2, 3),
          new Share(4, 5, 6),
          Map.of(250, 4L),
          9);

  @TempDir Path folder;

  @Test
  void runnersSeeThoseOfTheirScopeUntilTheyLeave() throws IOException {
    try (Ledger second = Ledger.join(folder, 1);
        Ledger nested = Ledger.join(folder, 2)) {
      try (Ledger first = Ledger.join(folder, 1)) {
        assertThat(peersOf(first)).isEmpty();
        assertThat(peersOf(nested)).isEmpty();
        assertThat(peersOf(second)).containsExactly(HOLDING);
      }
      assertThat(peersOf(second)).isEmpty();
    }
  }

  @Test
  void aFolderThatOthersCouldWriteIsNotUsed() throws IOException {
    int user = (int) Files.getAttribute(folder, "unix:uid");
    Path open = Files.createDirectory(folder.resolve("baton-" + user));
    Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwxrwx"));
    Path link =
        Files.createSymbolicLink(
            folder.resolve("baton-" + user + "-0"), Files.createTempDirectory(folder, "closed"));
    Path chosen = PrivateFolder.in(folder, user);
    assertThat(chosen).isNotIn(open, link).isEqualTo(PrivateFolder.in(folder, user));
    assertThatThrownBy(() -> PrivateFolder.in(folder, user + 1))
        .hasMessageContaining("closed to other users");
  }

  private static List<Holding> peersOf(Ledger ledger) throws IOException {
    List<Holding> seen = new ArrayList<>();
    ledger.update(
        peers -> {
          seen.addAll(peers);
          return HOLDING;
        });
    return seen;
  }
}
