package dev.baton.batch.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.Bench;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class MeterTest {
  @Test
  void addsUpTheProcessesOfAPipeline(@TempDir Path folder) throws Exception {
    String hold =
        "{ printf -v text %%20000000s; : > $0/%s; until [ -e $0/go ]; do sleep 0.01; done; }";
    // The pause makes the job old enough to be looked at.
    String script =
        "sleep 0.1; "
            + hold.formatted("a")
            + " | "
            + hold.formatted("b")
            + " | "
            + hold.formatted("c");
    Child child =
        Spawner.create()
            .spawn(List.of(Spawner.locate("bash"), "-c", script, folder.toString()), Map.of());
    Meter meter = new Meter();
    meter.watch(child.pid());
    try {
      Bench.awaitThat(() -> Stream.of("a", "b", "c").map(folder::resolve).allMatch(Files::exists));
      meter.sample();
    } finally {
      Files.createFile(folder.resolve("go"));
      child.await((bytes, length) -> {}, (bytes, length) -> {});
    }
    Usage usage = meter.finish(child);
    assertThat(usage.peakIsBound()).isFalse();
    assertThat(usage.peakBytes()).isBetween(60_000_000L, 250_000_000L);
  }
}
