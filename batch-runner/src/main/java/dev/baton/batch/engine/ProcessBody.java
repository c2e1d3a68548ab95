package dev.baton.batch.engine;

import dev.baton.batch.output.Capture;
import dev.baton.batch.process.Child;
import dev.baton.batch.process.JobMark;
import dev.baton.batch.process.Outcome;
import dev.baton.batch.template.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A command that bash is running. */
record ProcessBody(Run run, Child child, JobMark mark, Capture capture) implements Body {
  static ProcessBody start(
      Run run, Workshop workshop, Ticket ticket, int slot, Invocation invocation, Capture capture)
      throws IOException {
    Path directory = run.directory.resolve(ticket.job().directory());
    String script =
        directory.toString().isEmpty()
            ? invocation.command()
            : "cd "
                + Shell.quoted(directory.toAbsolutePath().toString())
                + " || exit; "
                + invocation.command();
    JobMark mark = new JobMark(run.id, ticket.id());
    invocation.variables().put(mark.variable(), mark.value());
    // Debian's bash reads .bashrc if it thinks that ssh started it, unless told --norc.
    List<String> arguments =
        List.of(
            workshop.bash(),
            "--norc",
            run.options.pipefail() ? "-o" : "+o",
            "pipefail",
            // Otherwise only the last line could fail the job.
            Shell.hasSeveralLines(invocation.command()) ? "-ec" : "-c",
            "--",
            script);
    workshop.sentinel.expect(slot, mark);
    Child child = workshop.spawner().spawn(arguments, invocation.variables());
    workshop.sentinel.watch(slot, child.pid());
    return new ProcessBody(run, child, mark, capture);
  }

  @Override
  public Outcome await() {
    return child.await(capture.out(), capture.err());
  }

  @Override
  public CompletableFuture<?> end() {
    return run.terminator.end(Set.of(child.pid()), mark::equals);
  }
}
