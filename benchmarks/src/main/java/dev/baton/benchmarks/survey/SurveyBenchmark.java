package dev.baton.benchmarks.survey;

import dev.baton.Scheduler;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One cell of the {@link Survey}. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls prepare.
public class SurveyBenchmark {
  /** An index into {@link Contest#ALL}. */
  @Param("0")
  public int contest;

  @Param({"true", "false"})
  public boolean onBaton;

  @Param("USUAL")
  public Setting setting;

  private Arena arena;
  private Callable<Boolean> job;

  @Setup
  public void prepare() {
    arena = new Arena(setting);
    Contest chosen = Contest.ALL.get(contest);
    Contest.Entry entry = onBaton ? chosen.baton() : chosen.peer();
    job =
        () -> {
          entry.run(arena);
          return true;
        };
  }

  @TearDown
  public void shutDown() {
    arena.shutDown();
  }

  @Benchmark
  @SuppressWarnings("try") // The attachment is only closed.
  public void round() throws Exception {
    if (setting == Setting.OUTSIDE) {
      try (Scheduler.Attachment attached = arena.scheduler.attach()) {
        job.call();
      }
    } else if (onBaton) {
      arena.scheduler.invoke(job);
    } else {
      // Unlike invoke, a timed get never runs the job on the calling thread.
      arena.pool.submit(ForkJoinTask.adapt(job)).get(1, TimeUnit.MINUTES);
    }
    arena.awaitExpected();
  }
}
