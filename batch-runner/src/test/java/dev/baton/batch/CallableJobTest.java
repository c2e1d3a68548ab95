package dev.baton.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.Affinity;
import dev.baton.resource.IdSet;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.SchedulerClient;
import dev.baton.resource.SchedulerProxy;
import dev.baton.resource.VirtualProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class CallableJobTest {
  @TempDir Path folder;

  @Test
  void callablesAndCommandsShareAGraph() throws Exception {
    IOException thrown = new IOException("no");
    BatchResult result =
        new Bench(folder)
            .run(
                Job.shell("write", "printf 42 > answer"),
                Job.call("read", () -> Files.readString(folder.resolve("answer"))).after("write"),
                Job.call(
                    "fail",
                    () -> {
                      throw thrown;
                    }),
                Job.shell("never", "true").after("fail"));
    assertThat(result.value("read", String.class)).isEqualTo("42");
    assertThat(result.skipped()).containsExactly("never");
    assertThatThrownBy(() -> result.value("fail", String.class)).hasCause(thrown);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void itsSchedulerIsConfinedToItsCpus() throws Exception {
    Set<IdSet> masks = ConcurrentHashMap.newKeySet();
    Bench bench = new Bench(folder);
    bench.options.log(folder.resolve("log")).slots(2);
    BatchResult result =
        bench.run(
            Job.shell("beside", Bench.awaitFile("done")),
            Job.call(
                    "loop",
                    () -> {
                      try (TaskGroup group = TaskGroup.open()) {
                        for (int i = 0; i < 2000; i++) {
                          group.run(() -> masks.add(Affinity.cpus()));
                        }
                        group.await();
                      }
                      Files.createFile(folder.resolve("done"));
                      return Scheduler.current().virtualProcessorCount();
                    })
                .memory(1));
    assertThat(result.value("loop", Integer.class)).isOne();
    assertThat(masks)
        .singleElement()
        .satisfies(
            mask ->
                assertThat(Files.readAllLines(folder.resolve("log.journal")))
                    .anyMatch(
                        line ->
                            line.contains("\tloop\t")
                                && line.split("\t", -1)[7].equals(mask.toString())));
  }

  @Test
  void theJvmsSchedulersLeaveAProcessItsCores() throws Exception {
    int cpus = ResourceManager.shared().budget().count();
    Bench bench = new Bench(folder);
    FutureTask<BatchResult> run =
        new FutureTask<>(
            () ->
                bench.run(Job.shell("wide", "touch started; " + Bench.awaitFile("go")).cpus(cpus)));
    new Thread(run).start();
    Bench.awaitThat(() -> Files.exists(folder.resolve("started")));
    int meanwhile = coresOnOffer();
    Files.createFile(folder.resolve("go"));
    run.get();
    assertThat(meanwhile).isOne();
    assertThat(coresOnOffer()).isEqualTo(cpus);
  }

  private static int coresOnOffer() {
    SchedulerClient idle =
        new SchedulerClient() {
          @Override
          public void granted(VirtualProcessor processor) {}

          @Override
          public void recalled(VirtualProcessor processor) {}
        };
    try (SchedulerProxy proxy =
        ResourceManager.shared().register(SchedulerPolicy.defaults(), idle)) {
      return (int) Stream.generate(proxy::tryAcquire).takeWhile(Objects::nonNull).count();
    }
  }

  @Test
  void aTimeoutInterruptsIt() throws Exception {
    Job.Builder stuck =
        Job.call(
            "stuck",
            () -> {
              new CountDownLatch(1).await();
              return 0;
            });
    BatchResult result = new Bench(folder).run(stuck.timeout(Duration.ofMillis(50)));
    assertThat(result.failures())
        .map(BatchResult.Failure::reason)
        .containsExactly("timed out after 50ms");
  }
}
