package dev.baton.thread.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Combinable;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CombinableTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @Test
  void tasksAccumulateWithoutSynchronising() {
    Combinable<long[]> sums = new Combinable<>(() -> new long[1]);
    Combinable<Integer> counts = new Combinable<>(() -> 0);
    Loops.run(
        fixtures.create(4),
        () ->
            Parallel.forRange(
                0,
                500_000,
                index -> {
                  sums.local()[0] += index;
                  counts.setLocal(counts.local() + 1);
                }));
    assertThat(sums.combine((left, right) -> new long[] {left[0] + right[0]}))
        .containsExactly(500_000L * 499_999 / 2);
    assertThat(counts.combine(Integer::sum)).isEqualTo(500_000);
  }

  @Test
  void valuesOutliveTheirContextUntilCleared() throws InterruptedException {
    Combinable<String> names = new Combinable<>(() -> Thread.currentThread().getName());
    Thread thread = new Thread(names::local, "short-lived");
    thread.start();
    thread.join();
    WeakReference<Thread> ended = new WeakReference<>(thread);
    thread = null;
    Fixtures.awaitCollection(ended);

    List<String> seen = new ArrayList<>();
    names.forEach(seen::add);
    assertThat(seen).containsExactly("short-lived");
    names.clear();
    assertThat(names.combine(String::concat)).isEqualTo(Thread.currentThread().getName());
  }

  @Test
  void liveWorkersRetainNothingOfAnUnreachableOne() {
    Scheduler scheduler =
        fixtures.create(1, SchedulerPolicy.builder().keepAlive(Duration.ofDays(1)));
    WeakReference<Object> value =
        scheduler.invoke(() -> new WeakReference<>(new Combinable<>(Object::new).local()));
    Fixtures.awaitCollection(value);
    assertThat(scheduler.metrics().contexts()).isPositive();
  }
}
