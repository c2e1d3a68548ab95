package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The {@code baton} script, which runs Maven when it has to. */
@Tag("external")
@Timeout(180)
class LauncherTest {
  @TempDir Path folder;

  @Test
  void buildsAFreshCopyOnceFromAPathWithSpacesThroughALink() throws Exception {
    String script =
        """
        mkdir 'my copy'; tar -C "$PROJECT" --exclude=target --exclude=.git -c . | tar -x -C 'my copy'
        ln -s 'my copy/baton' link
        ./link run -a 'my copy/examples/jobs.txt' 2> err | grep -c .; grep -c building err
        ./link run echo ::: quiet
        ./link classpath | tr : '\\n' | grep -c 'my copy/.*baton-\\(cli\\|bench\\|thread-scheduler\\)'
        mkdir fake; printf '#!/bin/sh\\nexit 1' > fake/mvn; chmod +x fake/mvn
        rm 'my copy/cli/src/main/java/module-info.java'; PATH=$PWD/fake:$PATH ./link classpath 2>&1 | tail -n 1
        """;
    assertThat(new Terminal(folder).run(script))
        .isEqualTo("6\n1\nquiet\n1\nbaton: the build failed\n");
  }

  @Test
  void accentsSurviveTheCLocaleAndJobsKeepIt() throws Exception {
    String script =
        """
        "$PROJECT/baton" classpath > /dev/null 2>&1
        echo 'naïve' > 'café list'; unset LC_ALL; export LANG=C
        "$PROJECT/baton" run --joblog 'é.log' 'echo {} ${LC_ALL-unset} {2}' :::: 'café list' ::: ü; ls ./*.log
        LC_ALL=POSIX "$PROJECT/baton" run printenv ::: LC_ALL
        """;
    assertThat(new Terminal(folder).run(script)).isEqualTo("naïve ü unset ü\n./é.log\nPOSIX\n");
  }

  @Test
  void exportedFunctionsReachTheJobsAndLeaveTheLauncherAlone() throws Exception {
    String script =
        """
        "$PROJECT/baton" classpath > /dev/null 2>&1
        for name in build main fail rehearse is_stale java readlink cksum; do
          eval "$name() { echo -n '$name '; }"; export -f $name; names+=($name)
        done
        home=mine "$PROJECT/baton" run -k ::: "${names[@]}" 'echo $home'
        """;
    assertThat(new Terminal(folder).run(script))
        .isEqualTo("build main fail rehearse is_stale java readlink cksum mine\n");
  }

  @Test
  void aTerminalGetsASummaryAndCtrlCEndsTheJobs() throws Exception {
    String script =
        """
        "$PROJECT/baton" classpath > /dev/null 2>&1
        echo 'exit 3' > jobs; echo 'sleep 99 & echo $! > p; mv p pid; wait' >> jobs
        { await test -e pid; printf '\\003'; } | script -qec 'exec "$PROJECT/baton" run -j1 -a jobs' /dev/null
        echo "status $?"; alive "$(cat pid)" || echo ended
        """;
    assertThat(new Terminal(folder).run(script))
        .contains("job 1 failed (exit 3)", "0 jobs succeeded, 1 failed, 1 unfinished")
        .endsWith("status 130\nended\n");
  }
}
