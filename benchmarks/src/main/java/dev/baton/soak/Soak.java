package dev.baton.soak;

import dev.baton.Scheduler;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs rounds with consecutive seeds, and exits with 1 at the first broken promise. Its settings
 * are system properties:
 *
 * <ul>
 *   <li>{@code soak.seconds}: for how long to begin new rounds
 *   <li>{@code soak.seed}: the first seed
 *   <li>{@code soak.replay}: if true, every round has that seed, since timing differs each time
 *   <li>{@code soak.processors}: a multiple of four, for a made-up machine of that size
 *   <li>{@code soak.patience}: the seconds without progress that count as a hang; a twelfth of it
 *       counts as too long a wait
 *   <li>{@code soak.only}: a pattern for the names of the scenarios to play
 * </ul>
 */
public final class Soak {
  /** From one check of the baseline to the next. Even a brief soak has two. */
  private static final long STRETCH_SECONDS = 90;

  private static final Logger WARNINGS = Logger.getLogger("dev.baton");

  private final long start = System.nanoTime();
  private final long seconds = Long.getLong("soak.seconds", 10);
  private final Machine machine = new Machine(Integer.getInteger("soak.processors", 0));
  private final Crew crew = new Crew();
  private final Baseline baseline = new Baseline();
  private final List<Scenario> repertoire =
      Stream.of(Scenario.values())
          .filter(scenario -> scenario.name().matches(System.getProperty("soak.only", ".*")))
          .toList();

  // Read by the main thread for its report, which may be late.
  private long seed = Long.getLong("soak.seed", 1);
  private long rounds;
  private long schedulers;
  private long plays;
  private long tasks;
  private volatile @Nullable Round current;

  private Soak() {}

  public static void main(String[] arguments) throws InterruptedException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> Verdict.breach("Uncaught on " + thread.getName(), failure));
    WARNINGS.setLevel(Level.SEVERE); // Limits are reached on purpose.
    Soak soak = new Soak();
    Thread rounds = new Thread(soak::run, "rounds");
    rounds.start();
    Watchdog.watch(rounds);
    boolean failed = Verdict.BREACH.isDone();
    if (failed) {
      soak.describe(Verdict.BREACH.join());
    }
    System.out.println((failed ? "FAILED at seed " + soak.seed : "Passed") + ": " + soak);
    Runtime.getRuntime().halt(failed ? 1 : 0);
  }

  private void run() {
    try {
      if (machine.hasUserMode) {
        ProgramThreads.startJdkThreads();
      }
      long stretchEnd = Math.min(seconds / 3, STRETCH_SECONDS);
      boolean cold = true;
      for (boolean last = false; !last && !Verdict.BREACH.isDone(); ) {
        last = elapsedSeconds() >= seconds;
        boolean pauses = last || elapsedSeconds() >= stretchEnd;
        runRound(cold, /* idles= */ pauses && baseline.isSet());
        cold = pauses;
        if (pauses) {
          baseline.check();
          stretchEnd = elapsedSeconds() + STRETCH_SECONDS;
        }
        seed += Boolean.getBoolean("soak.replay") || Verdict.BREACH.isDone() ? 0 : 1;
      }
    } catch (Exception failure) {
      Verdict.breach("Unexpected between plays", failure);
    }
  }

  private void runRound(boolean cold, boolean idles) throws Exception {
    Round round = new Round(seed, machine, crew, repertoire);
    current = round;
    round.run(cold, idles);
    current = null;
    round.allVenues.forEach(venue -> baseline.noteEnded(venue.scheduler));
    rounds++;
    schedulers += round.allVenues.size();
    plays += round.plays.sum();
    tasks += round.ledger.tickets.size();
  }

  private long elapsedSeconds() {
    return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
  }

  private void describe(AssertionError breach) {
    System.out.println("Broken at seed " + seed + ". To replay it, add to the same command:");
    System.out.println("  -Dsoak.seed=" + seed + " -Dsoak.replay=true");
    breach.printStackTrace(System.out);
    Round round = current;
    if (round != null) {
      round.allVenues.forEach(System.out::println);
      round.ledger.tickets.stream()
          .filter(ticket -> !ticket.isSettled())
          .collect(Collectors.groupingBy(Ticket::toString, TreeMap::new, Collectors.counting()))
          .forEach((ticket, count) -> System.out.println("Unsettled: " + count + " x " + ticket));
    }
    System.out.println(Scheduler.dumpAll());
    Thread.getAllStackTraces().forEach(Soak::describe);
  }

  private static void describe(Thread thread, StackTraceElement[] stack) {
    System.out.println(thread.getName() + " " + thread.getState());
    Stream.of(stack).limit(40).forEach(frame -> System.out.println("    " + frame));
  }

  @Override
  public String toString() {
    return "%s; %d s, %d rounds, %d schedulers, %d plays, %d tasks, %s; %s"
        .formatted(
            machine,
            elapsedSeconds(),
            rounds,
            schedulers,
            plays,
            tasks,
            crew.refusal.works
                ? crew.refusal.spells + " spells of refused threads"
                : "threads cannot be refused",
            baseline);
  }
}
