package program;

import dev.baton.batch.BatchException;
import dev.baton.batch.BatchRunner;
import dev.baton.batch.Job;
import dev.baton.batch.JobGraph;

/** Runs a {@code Callable}, and then a shell job. */
public final class GraphUser {
  private GraphUser() {}

  public static void main(String[] arguments) throws InterruptedException {
    BatchRunner runner = new BatchRunner();
    System.out.println(
        runner.run(JobGraph.of(Job.call("a", () -> "called").build())).value("a", String.class));
    try {
      runner.run(JobGraph.of(Job.shell("b", "true").build()));
    } catch (BatchException e) {
      System.out.println(e.getMessage());
    }
  }
}
