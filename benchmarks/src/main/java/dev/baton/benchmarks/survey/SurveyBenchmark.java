package dev.baton.benchmarks.survey;

import dev.baton.Scheduler;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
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
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls settle.
public class SurveyBenchmark {
  private static final int SPELL_MILLIS = 50;
  private static final int QUIET_SPELLS = 3;
  private static final int MOST_SPELLS = 70;

  /** An index into {@link Contest#ALL}. */
  @Param("0")
  public int contest;

  @Param public Side side;

  @Param("USUAL")
  public Setting setting;

  private Arena arena;
  private Callable<Boolean> job;

  /** Returns a cell that is ready for a round, to run without JMH. */
  static SurveyBenchmark of(Setting setting, int contest, Side side) {
    SurveyBenchmark cell = new SurveyBenchmark();
    cell.setting = setting;
    cell.contest = contest;
    cell.side = side;
    cell.prepare();
    return cell;
  }

  private void prepare() {
    arena = new Arena(setting, side);
    Contest chosen = Contest.ALL.get(contest);
    Contest.Entry entry = side == Side.BATON ? chosen.baton() : chosen.peer();
    job =
        () -> {
          entry.run(arena);
          return true;
        };
  }

  /**
   * Makes the pools, and runs rounds until the compiler has nothing left to do. With few cores it
   * would otherwise take one from whichever side it happened to be working for.
   */
  @Setup
  public void settle() throws Exception {
    prepare();
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    for (int spell = 0, quiet = 0; spell < MOST_SPELLS && quiet < QUIET_SPELLS; spell++) {
      long before = compiler.getTotalCompilationTime();
      runFor(SPELL_MILLIS);
      quiet = compiler.getTotalCompilationTime() - before < SPELL_MILLIS / 10 ? quiet + 1 : 0;
    }
  }

  void runFor(int millis) throws Exception {
    long start = System.nanoTime();
    do {
      round();
    } while (System.nanoTime() - start < TimeUnit.MILLISECONDS.toNanos(millis));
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
    } else if (side == Side.BATON) {
      arena.scheduler.invoke(job);
    } else {
      // Unlike invoke, a timed get never runs the job on the calling thread.
      arena.pool.submit(ForkJoinTask.adapt(job)).get(1, TimeUnit.MINUTES);
    }
    arena.awaitExpected();
  }
}
