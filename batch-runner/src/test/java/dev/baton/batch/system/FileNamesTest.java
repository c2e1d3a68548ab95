package dev.baton.batch.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.Bench;
import dev.baton.batch.Job;
import dev.baton.batch.template.Shell;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FileNamesTest {
  @Test
  void anyBytesSurviveAsAString() throws IOException {
    Random random = new Random(1);
    byte[] parts = "aé€\uD83D\uDC80\uFFFD".getBytes(UTF_8);
    for (int round = 0; round < 200; round++) {
      byte[] bytes = new byte[random.nextInt(round == 0 ? 50_000 : 20)];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = parts[random.nextInt(8) == 0 ? random.nextInt(parts.length) : i % parts.length];
      }
      StringWriter streamed = new StringWriter();
      Bytes.reader(new ByteArrayInputStream(bytes)).transferTo(streamed);
      assertThat(streamed.toString()).isEqualTo(Bytes.decode(bytes));
      assertThat(Bytes.encode(Bytes.decode(bytes))).isEqualTo(bytes);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aJobWithLatin1FilesIsRecordedAndResumed(@TempDir Path folder) throws Exception {
    String name = Bytes.decode("d\351 +%/caf\351".getBytes(ISO_8859_1));
    assertThat(FileNames.text(FileNames.path(name))).isEqualTo(name);
    Bench bench = new Bench(folder);
    bench
        .options
        .log(folder.resolve(FileNames.path(name.replace('/', '-'))))
        .logMode(LogMode.RESUME);
    Job.Builder job =
        Job.verbatim("a", "echo > " + Shell.word(name) + "; ls */*").output(FileNames.path(name));
    assertThat(bench.run(job).succeeded()).isOne();
    assertThat(bench.out.toString(ISO_8859_1)).isEqualTo("d\351 +%/caf\351\n");
    assertThat(bench.run(job).succeededBefore()).isOne();
    Files.delete(folder.resolve(FileNames.path(name)));
    assertThat(bench.run(job).succeeded()).isOne();
  }
}
