package dev.baton.batch.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.BatchResult;
import dev.baton.batch.Bench;
import dev.baton.batch.process.Feed;
import dev.baton.batch.template.Shell;
import dev.baton.batch.template.Template;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlocksTest {
  @TempDir Path folder;

  /** The stream gives a few bytes at a time, so that joints lie across its reads. */
  @Test
  void blocksHoldWholeRecordsAndAllOfTheInput() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 120; round++) {
      String end = List.of("\n", "\r\n", "").get(round % 3);
      String start = end.isEmpty() || random.nextBoolean() ? ">>" : "";
      List<String> records =
          Stream.generate(
                  () ->
                      start
                          + "x".repeat(1 + random.nextInt(random.nextInt(9) == 0 ? 20_000 : 9))
                          + end)
              .limit(random.nextInt(30))
              .toList();
      int size = 1 + random.nextInt(random.nextBoolean() ? 40 : 30_000);
      int count = random.nextInt(3);
      byte[] input = ("head\n" + String.join("", records)).getBytes(UTF_8);
      Cutting cutting = new Cutting(size, count, 1, end, start, ".*\n", false);

      List<String> expected = new ArrayList<>();
      for (int at = 0; at < records.size(); ) {
        StringBuilder block = new StringBuilder(records.get(at++));
        while (at < records.size()
            && (count > 0 ? at % count != 0 : block.length() + records.get(at).length() <= size)) {
          block.append(records.get(at++));
        }
        expected.add("head\n" + block);
      }
      InputStream trickle =
          new ByteArrayInputStream(input) {
            @Override
            public synchronized int read(byte[] bytes, int offset, int length) {
              return super.read(bytes, offset, Math.min(length, 1 + random.nextInt(size)));
            }
          };
      assertThat(all(new Blocks(new UncutStream(trickle, folder, size), cutting, false, 1)))
          .as("round " + round)
          .isEqualTo(expected);

      List<String> parts =
          all(
              new Blocks(
                  new UncutFile(Files.write(folder.resolve("file"), input)), cutting, true, 1));
      assertThat(parts)
          .allMatch(part -> part.startsWith("head\n" + start + "x") && part.endsWith("x" + end));
      assertThat(String.join("", parts).replace("head\n", "")).isEqualTo(String.join("", records));
    }
  }

  @Test
  void aHeaderCanHaveManyLinesButMustBeThere() throws IOException {
    String header = "#\n".repeat(20_000);
    assertThat(all(lines(header + "a\nb\n", "(#.*\n)*")))
        .containsExactly(header + "a\n", header + "b\n");
    assertThat(all(lines("", "#\n"))).isEmpty();
    assertThatThrownBy(() -> lines("a\n", "#\n"))
        .hasMessageContaining("does not start with the header");
  }

  @Test
  void aBlockIsGivenAgainAtEachAttemptAndResumedByItsContent() throws Exception {
    Bench bench = new Bench(folder);
    bench.options.keepOrder(true).attempts(2).log(bench.file("log")).logMode(LogMode.RESUME);
    String once = Shell.word(folder + "/tried") + "{#}";
    String command = "wc -c; test -e " + once + " || ! touch " + once;
    assertThat(pipe(bench, command, "a".repeat(300_000) + "\nb\n").succeeded()).isEqualTo(2);
    assertThat(bench.out()).isEqualTo("300001\n2\n");
    assertThat(pipe(bench, command, "a".repeat(300_000) + "\ncc\n").succeededBefore()).isOne();
    assertThat(bench.out()).isEqualTo("3\n");
    assertThat(pipe(bench, "head -c 1", "a".repeat(300_000)).succeeded()).isOne();

    pipe(bench, "false", "a\n");
    bench.options.logMode(LogMode.RETRY_FAILED);
    assertThatThrownBy(() -> bench.runner().run(() -> null))
        .hasMessageContaining("--resume-failed");
  }

  @Test
  void eachBlockHasItsOwnResults() throws Exception {
    Bench bench = new Bench(folder);
    bench.options.results(bench.file("results"));
    pipe(bench, "cat", "the first\nthe second\n");
    assertThat(bench.file("results/1/stdout")).hasContent("the first");
    assertThat(bench.file("results/2/stdout")).hasContent("the second");
  }

  private BatchResult pipe(Bench bench, String command, String input) throws Exception {
    Recipe recipe = new Recipe(command, List.of(), List.of(), null, null, Template.USUAL_MARKER);
    return bench
        .runner()
        .run(
            PipeJobs.ofStreams(
                List.of(Files.writeString(bench.file("input"), input)),
                recipe,
                new Cutting(9, 0, 1, "\n", "", null, false),
                null));
  }

  private Blocks lines(String input, String header) throws IOException {
    return new Blocks(
        new UncutStream(new ByteArrayInputStream(input.getBytes(UTF_8)), folder, 0),
        new Cutting(1, 1, 1, "\n", "", header, false),
        false,
        1);
  }

  private static List<String> all(Blocks blocks) throws IOException {
    List<String> texts = new ArrayList<>();
    byte[] chunk = new byte[5000];
    for (Feed block = blocks.next(); block != null; block = blocks.next()) {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      while (text.size() < block.size()) {
        text.write(chunk, 0, block.read(text.size(), chunk, chunk.length));
      }
      block.release();
      texts.add(text.toString(UTF_8));
    }
    return texts;
  }
}
