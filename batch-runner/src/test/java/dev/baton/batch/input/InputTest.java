package dev.baton.batch.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.batch.Bench;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.system.Bytes;
import dev.baton.batch.template.Row;
import dev.baton.batch.template.Template;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputTest {
  private static final Format CSV = new Format(null, ",", true, false);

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
    assertThat(open("a\t\tb c\n", new Format(null, "\\t", false, false)).next())
        .isEqualTo(Row.of("a", "", "b c"));
    assertThat(open("a|b\n", new Format(null, "\\|", false, false)).next())
        .isEqualTo(Row.of("a", "b"));
    assertThat(open(" a   b\r\n", new Format(null, " +", false, false)).next())
        .isEqualTo(Row.of("a", "b"));
  }

  @Test
  void nulSeparatedValuesKeepTheirLineEnds() {
    assertThat(joined(open("a\r\nb\0 \0", new Format("\0", null, false, false))))
        .containsExactly("a\r\nb", " ");
  }

  @Test
  void aListKeepsTheBytesOfFileNames() {
    byte[] names = "\377\376a\0caf\351\0\342\202".getBytes(ISO_8859_1);
    assertThat(joined(open(names, new Format("\0", null, false, false))))
        .map(name -> new String(Bytes.encode(name), ISO_8859_1))
        .containsExactly("\377\376a", "caf\351", "\342\202");
    assertThat(joined(open("a\rb\r\nc", Format.LINES))).containsExactly("a\rb", "c");
    assertThat(joined(open("h::a:b::c\n", new Format("::", null, false, false, true))))
        .containsExactly("a:b", "c\n");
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
    assertThatThrownBy(() -> open("a\né\n".getBytes(ISO_8859_1), CSV).toList())
        .hasMessageStartingWith("in:2: this is not UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id;path\n1;a,b\n",
        "\n;;\n\"id\";\"path\";\n1;\"a,b\";\n",
        "id\tpath\n1\ta,b\n",
        "sep=|\r\nid|path\r\n1|a,b\r\n",
        "\uFEFF\"sep=,\"\nid,path\n1,\"a,b\"\n"
      })
  void aCsvFileShowsItsOwnSeparator(String text) {
    Rows rows = open(text, new Format(null, null, true, true));
    assertThat(rows.toList()).containsExactly(new Row(List.of("id", "path"), List.of("1", "a,b")));
  }

  @Test
  void withoutAHeaderACommaWins() {
    assertThat(open("a;b;c,d\n", new Format(null, null, false, true)).next())
        .isEqualTo(Row.of("a;b;c", "d"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void anyValidTextIsReadAfterAByteOrderMark(String charset) {
    String odd = "\uFFFF\uFFFEé\uD83D\uDC00";
    byte[] bytes = ("\uFEFFid,n\r\n" + odd + ",1\r\n").getBytes(Charset.forName(charset));
    assertThat(joined(open(bytes, Format.LINES))).containsExactly("id,n", odd + ",1");
    assertThat(joined(open(bytes, CSV))).containsExactly(odd + " 1");
  }

  @Test
  void quotesInATsvHoldTabsAndLinesWhereOnlyThatFitsTheHeader() {
    Format tsv = new Format(null, null, true, false);
    assertThat(joined(open("a\tb\n\"x\ty\"\t1\n\"x\ny\"\t2\n", tsv)))
        .containsExactly("x\ty 1", "x\ny 2");
    assertThatThrownBy(() -> open("a\tb\n\"x\ny\t2\n", tsv))
        .hasMessageStartingWith("in:2: this row has 1 cell");
  }

  @Test
  void aStrayQuoteInATsvIsText() {
    String text = "a\tb\n\"\t1\n\"5 inch\t2\n\"x\" and \"y\"\t\"\n\"say \"\"hi\"\"\"\t\"4\"\n";
    assertThat(joined(open(text, new Format(null, null, true, false))))
        .containsExactly("\" 1", "\"5 inch 2", "\"x\" and \"y\" \"", "say \"hi\" 4");
    assertThat(open("\"a\tb\"\tc\n", new Format(null, "\\t", false, true)).next())
        .isEqualTo(Row.of("a\tb", "c"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"My samples", "My samples,,", "# My samples, 2024", "#My samples"})
  void aLineAboveTheHeaderIsNamed(String line) {
    assertThatThrownBy(() -> open(line + "\nid,path\n1,a\n", CSV))
        .hasMessageContaining("My samples")
        .hasMessageContaining("comment");
  }

  @Test
  void aBlankLineCannotShiftPairs() {
    assertThatThrownBy(() -> Combination.zip(lines("a\nb\nc\n"), lines("1\n\n3\n")).toList())
        .hasMessageStartingWith("in:2: this line is blank");
    assertThatThrownBy(() -> Combination.link(List.of(lines("\nb\nc\n"), words("1", "2"))).toList())
        .hasMessageStartingWith("in:1: this line is blank");
    assertThat(joined(Combination.zip(lines("a\n\nc\n\n\n"), lines("1\n\n3"))))
        .containsExactly("a 1", "c 3");
  }

  @Test
  void aColumnIsFoundInAnyLetterCaseAndAMisspeltOneIsRefused() {
    List<String> columns = List.of("Sample Name", "READS");
    Row row = new Row(columns, List.of("s", "r.fq"));
    assertThat(
            Template.shell("x {sample name} {reads.} {{Sample ID}} {a..c} '{print NR}'", columns)
                .fill(row))
        .isEqualTo("x s r {Sample ID} {a..c} '{print NR}'");
    for (String command : List.of("x {Sample ID}", "x \"{Sample ID/.}\"", "x {Sample.Name}")) {
      assertThatThrownBy(() -> Template.shell(command, columns))
          .hasMessageContaining("is not a column");
    }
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
    assertThat(JobSpec.of(Bench.list(words("a b"), "gzip -k").next()).command())
        .isEqualTo("gzip -k 'a b'");
  }

  @Test
  void withoutATemplateEachLineIsACommand() {
    ListJobs jobs = Bench.list(words("# why", "find . -exec ls {} +"), null);
    assertThat(JobSpec.of(jobs.next()).command()).isEqualTo("find . -exec ls {} +");
    assertThat(jobs.next()).isNull();
  }

  private static Rows lines(String text) {
    return open(text, Format.LINES);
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
