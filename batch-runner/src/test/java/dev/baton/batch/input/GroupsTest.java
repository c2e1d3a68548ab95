package dev.baton.batch.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.BatchResult;
import dev.baton.batch.Bench;
import dev.baton.batch.spec.JobSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupsTest {
  private static final Grouping MANY_WORDS = new Grouping(Integer.MAX_VALUE, true, false, 1);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      quoteCharacter = '^',
      textBlock =
          """
      x@y              = <xVy><xby>
      "x@"y            = <xVy><xby>
      'x'@ z;:         = <xV><xb><z>
      "all: @!"        = <all: V! b!>
      @|cat            = <V><b>
      "$(echo x@)"     = <xV xb>
      @$(echo 1 2)     = <V1><2><b1><2>
      $@ "$@"          = <$V><$b><$V><$b>
      """)
  void aRepeatedWordKeepsItsValuesText(String words, String expected) throws Exception {
    String value = "(exit);'\"$x`\\";
    Bench bench = new Bench(folder);
    bench.runner().run(jobs("printf '<%s>' " + words, "@", List.of(value, "b")));
    assertThat(bench.out()).isEqualTo(expected.replace("V", value));
  }

  @Test
  void commandsAreAsLongAsTheSystemAllowsAndNoLonger() throws Exception {
    List<String> values = IntStream.range(0, 20_000).mapToObj(i -> "é'" + i).toList();
    Bench bench = new Bench(folder);
    bench.options.keepOrder(true);
    BatchResult result = bench.runner().run(jobs("env printf '%s\\n' {}", "{}", values));
    assertThat(bench.out().lines().toList()).isEqualTo(values);
    assertThat(result.succeeded()).isLessThan(10);
  }

  @Test
  void eachRowDeclaresItsOwnFiles() {
    Recipe recipe = new Recipe("gzip", List.of("{}"), List.of("{}.gz", "log{#}"), null, null, "{}");
    JobSpec job =
        JobSpec.of(
            new ListJobs(Rows.ofWords(List.of("a", "b"), Format.LINES), recipe, MANY_WORDS).next());
    assertThat(job.inputPaths()).containsExactly("a", "b");
    assertThat(job.outputPaths()).containsExactly("a.gz", "b.gz", "log1");
  }

  private static ListJobs jobs(String command, String marker, List<String> values) {
    return new ListJobs(
        Rows.ofWords(values, Format.LINES),
        new Recipe(command, List.of(), List.of(), null, null, marker),
        MANY_WORDS);
  }
}
