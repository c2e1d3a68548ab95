import dev.baton.Parallel;
import dev.baton.batch.BatchResult;
import dev.baton.batch.BatchRunner;
import dev.baton.batch.Job;
import dev.baton.batch.JobGraph;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A shell command writes numbers, and a Java job sums them on the CPUs that it was given. */
public class BatchGraph {
  public static void main(String[] arguments) throws Exception {
    Path numbers = Files.createTempFile("numbers", ".txt");
    int cpus = Math.min(2, Runtime.getRuntime().availableProcessors());

    Job write =
        Job.shell("write", "seq 100000 > \"$FILE\"")
            .environment("FILE", numbers.toString())
            .output(numbers)
            .build();
    Job add =
        Job.call("add", () -> sum(Files.readAllLines(numbers))).cpus(cpus).input(numbers).build();
    BatchResult result = new BatchRunner().run(JobGraph.of(write, add));
    long total = result.value("add", Long.class);

    Files.delete(numbers);
    System.out.println("the sum is " + total);
    if (total != 5_000_050_000L) {
      throw new AssertionError(total);
    }
  }

  static long sum(List<String> lines) {
    if (lines.size() < 1000) {
      return lines.stream().mapToLong(Long::parseLong).sum();
    }
    int half = lines.size() / 2;
    return Parallel.join(
        () -> sum(lines.subList(0, half)), () -> sum(lines.subList(half, lines.size())), Long::sum);
  }
}
