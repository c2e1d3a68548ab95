package dev.baton.batch.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.batch.system.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClaimTest {
  @TempDir Path folder;

  @Test
  void onlyTheClaimOfALiveRunnerCounts() throws IOException {
    Path log = folder.resolve("log");
    Files.createFile(folder.resolve("log.lock-1@999999999999-" + Host.name()));
    Path remote = Files.createFile(folder.resolve("log.lock-1@1-another-host"));
    assertThatThrownBy(() -> Claim.on(log))
        .hasMessageContaining("a runner on another-host is using");

    Files.setLastModifiedTime(remote, FileTime.fromMillis(System.currentTimeMillis() - 100_000));
    Claim.on(log).close();
    assertThat(folder).isEmptyDirectory();
  }
}
