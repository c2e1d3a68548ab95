package dev.baton.batch.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.template.Row;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputTest {
  private static final Format CSV = new Format(false, ",", true);

  @ParameterizedTest
  @ValueSource(
      strings = {"a b\né\n", "a b\r\né\r\n", "a b\ré\r", "\uFEFFa b\né", "\n\na b\n \t\r\n\né\n\n"})
  void listsAsPeopleSaveThem(String text) {
    assertThat(joined(open(text, Format.LINES))).containsExactly("a b", "é");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,path\n1,\"a, \"\"é\"\"\"\n2,\n",
        "\uFEFF\"id\",\"path\"\r\n\"1\",\"a, \"\"é\"\"\"\r\n\"2\",\"\"",
        ",,\nid , path,,\n\n1 , \"a, \"\"é\"\"\" ,,\n,,\n2,,,\n",
      })
  void tablesAsPeopleSaveThem(String text) {
    Rows rows = open(text, CSV);
    assertThat(rows.columns()).containsExactly("id", "path");
    assertThat(rows.toList())
        .map(Row::values)
        .containsExactly(List.of("1", "a, \"é\""), List.of("2", ""));
  }

  @Test
  void separators() {
    assertThat(open("a\t\tb c\n", new Format(false, "\\t", false)).next())
        .isEqualTo(Row.of("a", "", "b c"));
    assertThat(open("a|b\n", new Format(false, "\\|", false)).next()).isEqualTo(Row.of("a", "b"));
    assertThat(open(" a   b\r\n", new Format(false, " +", false)).next())
        .isEqualTo(Row.of("a", "b"));
  }

  @Test
  void nulSeparatedValuesKeepTheirLineEnds() {
    assertThat(joined(open("a\r\nb\0 \0", new Format(true, null, false))))
        .containsExactly("a\r\nb", " ");
  }

  @Test
  void errorsCiteTheLine() {
    assertThatThrownBy(() -> open("a,b\n1,2\n\n3\n", CSV).toList())
        .hasMessageStartingWith("in:4: this row has 1 cell");
    assertThatThrownBy(() -> open("a,b\n1,2,3\n", CSV).toList()).hasMessageStartingWith("in:2:");
    assertThatThrownBy(() -> open("a,b\n1,\"2\n3,4\n", CSV).toList())
        .hasMessageStartingWith("in:2:");
    assertThatThrownBy(() -> open("a;b\n1;2\n", CSV)).hasMessageContaining("separator");
    assertThatThrownBy(() -> open("a,a\n", CSV))
        .hasMessageContaining("two columns are named \"a\"");
    assertThatThrownBy(() -> open("a\0b\0", Format.LINES).toList()).hasMessageContaining("use -0");
    assertThatThrownBy(() -> open("x".repeat(2 << 20), Format.LINES).toList())
        .hasMessageContaining("longer than");
    assertThatThrownBy(() -> open("a\né\n".getBytes(ISO_8859_1), Format.LINES).toList())
        .hasMessageStartingWith("in:2: this is not UTF-8");
    assertThatThrownBy(() -> open("a\n".getBytes(UTF_16), Format.LINES).toList())
        .hasMessageStartingWith("in:1: this is not UTF-8");
  }

  @Test
  void sourcesCombine() {
    assertThat(joined(Combination.product(words("a", "b"), words("1", "2"))))
        .containsExactly("a 1", "a 2", "b 1", "b 2");
    assertThat(joined(Combination.product(words("a"), words()))).isEmpty();
    assertThat(joined(Combination.zip(words("a", "b", "c"), words("1", "2"))))
        .containsExactly("a 1", "b 2");
    assertThat(joined(Combination.link(List.of(words("a", "b", "c"), words("1", "2")))))
        .containsExactly("a 1", "b 2", "c 1");
  }

  @Test
  void aTemplateWithoutValuesGetsThemAtItsEnd() {
    assertThat(JobSpec.of(new ListJobs(words("a b"), "gzip -k", List.of()).next()).command())
        .isEqualTo("gzip -k 'a b'");
  }

  @Test
  void withoutATemplateEachLineIsACommand() {
    ListJobs jobs = new ListJobs(words("# why", "find . -exec ls {} +"), null, List.of());
    assertThat(JobSpec.of(jobs.next()).command()).isEqualTo("find . -exec ls {} +");
    assertThat(jobs.next()).isNull();
  }

  private static Rows words(String... words) {
    return Rows.ofWords(List.of(words), Format.LINES);
  }

  private static List<String> joined(Rows rows) {
    return rows.toList().stream().map(Row::joined).toList();
  }

  private static Rows open(String text, Format format) {
    return open(text.getBytes(UTF_8), format);
  }

  private static Rows open(byte[] bytes, Format format) {
    return new FileRows("in", new ByteArrayInputStream(bytes), format);
  }
}
