package dev.baton.thread.contexts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.PriorityQueue;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rule alone, on a made-up clock, against a resource that serves so many tasks at a time. */
class GovernorTest {
  private static final long MILLISECOND = 1_000_000;
  private static final int PLENTY = 1_000_000;

  private final Governor governor = new Governor();
  private final SplittableRandom random = new SplittableRandom(1);

  /** Any start will do, so this one wraps. */
  private long now = Long.MAX_VALUE - 100 * MILLISECOND;

  private long finished;
  private int limit;

  private record Run(long millis, int mostInFlight) {}

  /** Runs tasks that each need a server for about so long, once a number of them have arrived. */
  private Run run(int cores, int tasks, int servers, int millis, int quorum) {
    PriorityQueue<Long> ends = new PriorityQueue<>();
    int queued = tasks;
    int waiting = 0;
    int most = 0;
    long time = 0;
    for (; queued + waiting + ends.size() > 0; time += MILLISECOND / 4, now += MILLISECOND / 4) {
      for (; !ends.isEmpty() && ends.peek() <= time; ends.poll()) {
        finished++;
      }
      int inFlight = waiting + ends.size();
      if (time % MILLISECOND == 0) {
        limit =
            governor.update(
                new Governor.Reading(
                    now,
                    finished,
                    finished,
                    inFlight,
                    queued > 0 && inFlight + 2 * cores >= limit && time > 0,
                    cores,
                    cores));
      }
      int admitted = Math.max(0, Math.min(queued, limit - inFlight));
      queued -= admitted;
      waiting += admitted;
      most = Math.max(most, inFlight + admitted);
      for (; waiting > 0 && ends.size() < servers && tasks - queued >= quorum; waiting--) {
        ends.add(time + (long) (millis * MILLISECOND * random.nextDouble(0.9, 1.05)));
      }
    }
    return new Run(time / MILLISECOND, most);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 64, 1_024})
  void tasksThatTakeTurnsStayFewHoweverLongTheyGoOn(int cores) {
    assertThat(run(cores, 60_000, 1, 1, 0).mostInFlight()).isLessThanOrEqualTo(8 * cores + 8);
  }

  @Test
  void tasksThatOverlapAreSoonLetIn() {
    assertThat(run(2, 200, PLENTY, 20, 0).millis()).isLessThan(200);
  }

  @ParameterizedTest
  @CsvSource({"10, 20", "10, 200", "50, 5", "3, 40"})
  void aPoolIsKeptBusyWithoutALongQueueBeforeIt(int servers, int millis) {
    Run run = run(2, 300 * servers, servers, millis, 0);
    assertThat(run.millis()).isLessThan(300L * millis * 12 / 10);
    assertThat(run.mostInFlight()).isLessThanOrEqualTo(5 * servers + millis / 4);
  }

  @Test
  void tasksThatWaitForEachOtherGetThrough() {
    assertThat(run(2, 300, PLENTY, 1, 300).millis()).isBetween(1_000L, 2_000L);
  }

  @Test
  void theGapsBetweenSlowTasksDoNotPassForADeadlock() {
    assertThat(run(2, 1_000, 1, 100, 0).mostInFlight()).isLessThan(30);
  }

  @Test
  void theLimitComesDownWhenTheWorkChanges() {
    run(2, 5_000, PLENTY, 20, 0);
    assertThat(limit).isGreaterThan(1_000);
    now += 2_000 * MILLISECOND;
    assertThat(run(2, 2_000, 1, 1, 0).mostInFlight()).isLessThanOrEqualTo(24);
  }

  @Test
  void theLimitComesDownUnderABacklogToo() {
    run(2, 300, PLENTY, 1, 300);
    run(2, 20_000, 1, 1, 0);
    assertThat(limit).isLessThanOrEqualTo(8);
  }

  @Test
  void aDoubledLimitIsJudgedThoughItTakesLongToFill() {
    Governor slow = new Governor();
    int limit = Governor.initialLimit(2);
    int inFlight = limit;
    int most = 0;
    // A task ends every 10 ms, whatever the limit, and one more starts every 20 ms at best.
    for (int step = 1; step <= 5_000; step++) {
      inFlight = Math.min(limit, inFlight + step % 2);
      limit =
          slow.update(
              new Governor.Reading(
                  step * 10_000_000L, step, step, inFlight, inFlight >= limit, 2, 2));
      most = Math.max(most, inFlight);
    }
    assertThat(most).isLessThanOrEqualTo(24);
  }
}
