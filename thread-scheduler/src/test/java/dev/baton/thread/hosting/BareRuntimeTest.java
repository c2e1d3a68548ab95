package dev.baton.thread.hosting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.Affinity;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.Topology;
import dev.baton.thread.ChildJvm;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JVMs that lack the JDK's optional modules, or Linux's files. */
class BareRuntimeTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void javaBaseIsEnoughToNoticeBlockingAndToDump(boolean portable) throws Exception {
    String output =
        ChildJvm.run(
            Blocker.class,
            "",
            "--limit-modules=java.base",
            "--enable-native-access=ALL-UNNAMED",
            "-XX:ActiveProcessorCount=1",
            "-Dbaton.portable=" + portable);
    assertThat(output).isEqualTo("read 1, dumped true, properties kept true");
  }

  @Test
  void withoutSysfsOshiTellsTheMemoryToo() throws Exception {
    String output =
        ChildJvm.run(
            Surveyor.class, "", "--enable-native-access=ALL-UNNAMED", "-Dbaton.portable=true");
    assertThat(output).endsWith("has memory true, ran 1");
  }

  static final class Blocker {
    private Blocker() {}

    public static void main(String[] arguments) throws Exception {
      Map<Object, Object> properties = Map.copyOf(System.getProperties());
      Pipe pipe = Pipe.open();
      try (Scheduler scheduler =
          Scheduler.create(SchedulerPolicy.builder().maxConcurrency(1).build())) {
        Event reading = new Event();
        Future<Integer> read =
            scheduler.submit(
                () -> {
                  reading.set();
                  return pipe.source().read(ByteBuffer.allocate(1));
                });
        reading.await();
        boolean dumped = scheduler.dump().contains("worker-1");
        scheduler.submit(() -> pipe.sink().write(ByteBuffer.allocate(1))).get();
        // Only an explicit request waits for the attempt to load JNA.
        Optional<String> unused = Affinity.obstacle();
        System.out.printf(
            "read %d, dumped %b, properties kept %b%n",
            read.get(), dumped, properties.equals(System.getProperties()));
      }
    }
  }

  static final class Surveyor {
    private Surveyor() {}

    public static void main(String[] arguments) {
      try (Scheduler early = Scheduler.create(SchedulerPolicy.defaults())) {
        Topology topology = ResourceManager.shared().topology();
        System.out.printf(
            "has memory %b, ran %d%n",
            topology.nodes().stream().allMatch(node -> node.memoryBytes() > 0),
            early.invoke(() -> 1));
      }
    }
  }
}
