package dev.baton.thread.blocking;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullHeapTest {
  @Test
  void everythingGoesOnOnceThereIsMemoryAgain(@TempDir Path folder) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // Without buffers of their own, all threads run out at the same moment.
    command.addAll(
        List.of("-Xmx12m", "-XX:+UseSerialGC", "-XX:-UseTLAB", "-XX:TieredStopAtLevel=1"));
    String factory = System.getProperty("baton.test.factory");
    if (factory != null) {
      command.add("-Dbaton.test.factory=" + factory);
      command.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
    }
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), FullHeap.class.getName()));
    Path log = folder.resolve("output");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      int status = process.waitFor();
      assertThat(status).as(Files.readString(log, UTF_8)).isZero();
    } finally {
      process.destroyForcibly();
    }
  }
}
