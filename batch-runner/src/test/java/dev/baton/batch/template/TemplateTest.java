package dev.baton.batch.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.batch.Bench;
import dev.baton.batch.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {
  private static final List<String> AWKWARD =
      List.of(
          "plain",
          "",
          "2",
          "a b",
          "Tom & Jerry.mp4",
          "it's",
          "\"",
          "$(touch hit)",
          "`touch hit`",
          "; touch hit",
          "$HOME",
          "*",
          "~",
          "back\\",
          "\\n",
          "two\nlines",
          "x\nEND\ntouch hit",
          "{}",
          "{#}",
          "a}b",
          "#",
          "é 日本",
          "')",
          "!!");

  /** Each of these must print its value between angle brackets. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "printf '<%s>' {}",
        "printf '<%s>' \"{}\"",
        "printf '<%s>' '{}'",
        "printf %s \"<{}>\"",
        "printf %s $'<{}>'",
        "printf %s \"<'\"{}\"'>\" | sed -e \"1s/'//\" -e \"\\$s/'>\\$/>/\"",
        "printf %s \"$(printf '<%s>' {})\"",
        "printf %s \"$(printf %s \"<{}>\")\"",
        "printf %s \"`printf '<%s>' {}`\"",
        "x=`printf %s '<{}>'`; printf %s \"$x\"",
        "printf %s \"<${unset:-{}}>\"",
        "printf '<%s>' ${unset:-{}}",
        ": \"${unset:-a}\"; printf '<%s>' {}",
        "e=; printf '<%s>' $e{}",
        "e=; printf '<%s>' \"$e{}\"",
        "printf '<%s>' {}>out; cat out",
        "printf %s \"$(case a in a) printf '<%s>' {};; esac)\"",
        ": # it's {}\nprintf '<%s>' {}",
        ": $((1 << 2)) $# \\' <<< \\\"; printf '<%s>' {}",
        ": <<'END'\nit's\nEND\nprintf '<%s>' {}",
        "x=$(cat <<END\n<{}>\nEND\n); printf %s \"$x\"",
      })
  void aValueStaysOneWord(String text, @TempDir Path folder) throws Exception {
    Template template = Template.shell(text, List.of());
    StringBuilder script = new StringBuilder();
    StringBuilder expected = new StringBuilder();
    for (String value : values()) {
      script.append(template.fill(Row.of(value))).append('\n');
      expected.append('<').append(value).append('>');
    }
    Files.writeString(folder.resolve("script"), script);
    Bench bench = new Bench(folder);
    bench.run(Job.verbatim("script", ". ./script"));
    assertThat(bench.out()).isEqualTo(expected.toString());
    assertThat(folder.resolve("hit")).doesNotExist();
  }

  private static List<String> values() {
    List<String> values = new ArrayList<>(AWKWARD);
    Random random = new Random(1);
    String alphabet = "'\"\\$`(){}[]#;& \nax";
    for (int i = 0; i < 12; i++) {
      StringBuilder value = new StringBuilder();
      random.ints(8, 0, alphabet.length()).forEach(at -> value.append(alphabet.charAt(at)));
      values.add(value.toString());
    }
    return values;
  }

  @ParameterizedTest
  @CsvSource({
    "dir/a.tar.gz, dir/a.tar|a.tar.gz|dir|a.tar",
    "a.b/c, a.b/c|c|a.b|c",
    ".bashrc, |.bashrc|.|",
    "a/b/, a/b/||a|",
    "/a, /a|a|/|a",
  })
  void modifiers(String value, String expected) {
    assertThat(Template.plain("{.}|{/}|{//}|{/.}", List.of()).fill(Row.of(value)))
        .isEqualTo(expected);
  }

  @Test
  void columnsByNumberAndName() {
    List<String> columns = List.of("sample id", "reads");
    Row row = new Row(columns, List.of("s 1", "in/r.fq"));
    assertThat(Template.shell("x {sample id} {2/.} {reads//} {-1} {}", columns).fill(row))
        .isEqualTo("x 's 1' r in in/r.fq 's 1' in/r.fq");
  }

  @Test
  void otherBracesAreLeftAlone() {
    String text = "awk '{print}' ${1} ${a} {a,b} {1..3} \\{} sh -c 'echo ${1}'";
    assertThat(Template.shell(text + " {{}} x{{4}}", List.of("a")).fill(Row.of("v")))
        .isEqualTo(text + " {} x{4}");
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> Template.shell("cat {smaple}", List.of("sample")))
        .hasMessageContainingAll("{smaple} is not a column", "\"sample\"");
    assertThatThrownBy(() -> fill("cat {3}", "a")).hasMessageContaining("no value {3}");
    assertThatThrownBy(() -> fill("echo {= s/a/b/ =}", "a")).hasMessageContaining("Perl");
  }

  @Test
  void placesThatCannotQuoteRefuseWhatWouldBecomeCode() {
    assertThat(fill("echo $(({} + 1))", "41")).isEqualTo("echo $((41 + 1))");
    assertThatThrownBy(() -> fill("echo $(({} + 1))", "a[$(id)]")).hasMessageContaining("integer");
    String document = "cat <<'END'\n{}\nEND";
    assertThat(fill(document, "$x")).isEqualTo("cat <<'END'\n$x\nEND");
    assertThatThrownBy(() -> fill(document, "END")).hasMessageContaining("here-document");
    assertThatThrownBy(() -> fill(document, "a\nb")).hasMessageContaining("newline");
  }

  private static String fill(String text, String value) {
    return Template.shell(text, List.of()).fill(Row.of(value));
  }
}
