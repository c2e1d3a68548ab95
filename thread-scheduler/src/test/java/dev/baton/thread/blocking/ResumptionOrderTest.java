package dev.baton.thread.blocking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Context;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.thread.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResumptionOrderTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @ParameterizedTest
  @CsvSource({"CACHE_LOCAL,cba", "FAIR,abc"})
  void protocolDecidesWhichUnblockedContextRunsFirst(SchedulingProtocol protocol, String expected)
      throws Exception {
    Scheduler scheduler = fixtures.createUnwatched(1, protocol);
    List<String> order = new CopyOnWriteArrayList<>();
    List<Context> contexts = new ArrayList<>();
    List<Future<?>> tasks = new ArrayList<>();
    for (String name : List.of("a", "b", "c")) {
      CompletableFuture<Context> context = new CompletableFuture<>();
      tasks.add(
          scheduler.submit(
              () -> {
                context.complete(Context.current());
                Context.block();
                return order.add(name);
              }));
      contexts.add(context.get());
    }
    tasks.add(scheduler.submit(() -> contexts.forEach(Context::unblock)));
    EveryShape.awaitAll(tasks);
    assertThat(String.join("", order)).isEqualTo(expected);
  }
}
