package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * But for the naming of failed jobs, each script must print the same whether {@code p} is GNU
 * parallel or {@code baton run}.
 */
@Tag("external")
class GnuParallelTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "p -k echo {} {.} {/} {//} {/.} {#} ::: a.b/c .bashrc a/b/ /a 'x y/z.tar.gz' \"it's\"",
        "p -k echo {2} {1/.} {-1} ::: a/b.c d ::: 1 2 3 :::+ x y",
        "p -k --link echo ::: a b c ::: 1 2",
        "printf 'a b\\0c\\nd\\0' | p -0 -k -q printf '<%s> &'",
        "printf 'id\\tn\\nx\\t1\\ny z\\t2\\n' > t; p -k --header : --colsep '\\t' echo {n} {id} :::: t",
        "echo a > f; printf '1\\n2\\n' | p -k -a f -a - echo",
        "p -k -j3 --tag 'sleep {1}; printf \"a\\nb\"; echo e >&2' ::: 0.2 0 ::: 'x y' 2>err; cat err",
        "p -j2 --line-buffer ::: 'echo 1; touch a; until [ -e b ]; do sleep .05; done; sleep .3; echo 3' 'until [ -e a ]; do sleep .05; done; sleep .3; echo 2; touch b'",
        "p -k --results r 'echo {}; echo e >&2' ::: a/b 'c\\d' ::: x 2>/dev/null; grep -r . r | sort",
        "p --results r --header : echo {b} {a} ::: b 1 ::: a 2; grep -r . r | sort",
        "p -j1 --retries 3 'echo >> {}; wc -l < {}; [ $(wc -l < {}) = {} ]' ::: 2 9",
        "p -j1 --timeout 1 --joblog log ::: 'echo t; sleep 9' 'echo é; exit 3' 'kill -9 $$' 2>/dev/null; echo $?; cut -f 1,2,5- log",
        "p -j1 --joblog log exit ::: 0 1; p --joblog log --resume exit ::: 0 1 2>/dev/null; echo $?; p --joblog log --resume-failed exit ::: 0 1 0; cut -f 1,7,9 log | sort",
        "seq 110 | p false",
        "for h in 1 now,fail=2 soon,fail=50% now,success=1 soon,success=50% now,done=1 now,fail=90%; do p -j1 --halt $h 'echo {}; exit {}' ::: 3 0 5 7 0 9 2>/dev/null; echo $?; done",
        "p -k -n2 echo x{}y {2} ::: a 'b c' d; p -k -N2 echo x{}y {2} {1/.} ::: a.c b c",
        "p -k -N3 echo {3} {4} ::: a b c ::: 1 2; p -k -N0 echo {#} ::: a b",
        "printf 'a b\\nc \\nd\\ne\\n' | p -k -L2 printf \"'<%s>'\" x{}",
        "p -k -j2 -X echo x{}y {.} ::: a.1 b c d e; p -k -j4 -m echo x{}y ::: {1..9}",
        "p -q -k -n2 printf '<%s>' {} ::: a 'b c' d",
        "seq 100000 | p -k -j2 -X printf \"'%s\\n'\" dir/{} | cksum",
        "seq 20 | p -k --pipe --block 10 xargs; seq 500000 | p -k --pipe wc -c",
        "seq 7 | p -k --pipe --header : -N2 'echo {#}; xargs'; seq 20 | p -k --pipe --block 10 -L3 xargs",
        "printf '%%a\\n%%b\\n>a\\n1\\n>b\\n2>x\\n>c\\n3' | p -k --pipe --header '(%.*\\n)*' --recstart '>' --recend '\\n' -N1 'cat; echo ='",
        "seq 20 > f; p -k --pipepart -a f --block 10 xargs; p -k -j2 --pipepart -a f xargs; p -k --pipepart --header 2 --block 20 --recstart 1 xargs :::: f",
        "p -k --workdir 'new/{}' --nice 5 --tagstring '{#}:{.}\\t' -v 'basename $PWD; nice; :' ::: a.b",
        "printf 'h,a,b\\n' | p -k -d , -I @ -r -P 2 --will-cite --gnu --group echo @ {} {.}",
        "mkdir t; printf 'h\\na\\n' | p -t --skip-first-line --tmpdir $PWD/t 'basename $TMPDIR; echo'",
        "p -k --xapply --load 999 --memfree 1M -j 75% -r echo ::: a b ::: 1 2",
        "p -j2 --delay 0.3 'date +%s%N; :' ::: a b | { read a; read b; echo $((b - a > 200000000)); }",
        "p -u -j2 ::: 'printf a; until [ -e seen ]; do sleep .05; done; echo b' | { head -c1; touch seen; cat; }",
        "p -j1 --joblog log 'echo {} {#}; test -e {}' ::: a . b; touch a; p -j1 --joblog log --retry-failed; echo $?; cut -f 1,7,9 log",
        "printf 'a\\rb\\ncaf\\351\\n' | p -k echo | od -c",
      })
  void agrees(String script, @TempDir Path folder) throws Exception {
    Terminal terminal = Terminal.withLauncher(folder);
    String tail = "\n" + script + "\necho status $?";

    assertThat(
            terminal
                .run("mkdir ours; cd ours; export LC_ALL=C.UTF-8; p() { baton run \"$@\"; }" + tail)
                .replaceAll("baton: job \\d+ failed .*\n", ""))
        .isEqualTo(terminal.run("mkdir gnu; cd gnu; p() { parallel --will-cite \"$@\"; }" + tail));
  }
}
