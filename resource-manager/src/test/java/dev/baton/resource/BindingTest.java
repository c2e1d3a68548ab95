package dev.baton.resource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.policy.Binding;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.kernel.KernelFiles;
import dev.baton.resource.kernel.ThreadProbe;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Asks the kernel what bindings did. Each test has a thread of its own, which it may pin. */
@EnabledOnOs(OS.LINUX)
class BindingTest implements SchedulerClient {
  private final ResourceManager manager = ResourceManager.shared();
  private final IdSet allowed = manager.budget().cpus();

  @BeforeEach
  void needsNativeCalls() {
    assumeTrue(Affinity.obstacle().isEmpty());
  }

  @Test
  void coreAndNodeBindingsPin() {
    try (SchedulerProxy proxy = register(Binding.CORE)) {
      VirtualProcessor processor = proxy.tryAcquire();
      proxy.newBinding().bind(processor);
      assertThat(kernelsMask()).containsExactly(processor.cpu());
    }
    try (SchedulerProxy proxy = register(Binding.NODE)) {
      VirtualProcessor processor = proxy.tryAcquire();
      proxy.newBinding().bind(processor);
      assertThat(kernelsMask())
          .isEqualTo(manager.topology().node(processor.node()).cpus().intersect(allowed));
    }
  }

  @Test
  void theDefaultBindingHoldsAThreadToItsPolicysCpus() {
    assumeTrue(NativeAccess.isSilent());
    int cpu = allowed.iterator().next();
    try (SchedulerProxy proxy =
        manager.register(SchedulerPolicy.builder().cpus(cpu).build(), this)) {
      proxy.newBinding().bind(proxy.tryAcquire());
      assertThat(kernelsMask()).containsExactly(cpu);
    }
  }

  @Test
  void steeringAvoidsTheWakersCpuUntilTheThreadRuns() throws Exception {
    try (SchedulerProxy proxy = register(Binding.AUTO)) {
      VirtualProcessor processor = proxy.tryAcquire();
      IdSet node = manager.topology().node(processor.node()).cpus().intersect(allowed);
      assumeTrue(node.size() > 1);
      ThreadBinding binding = proxy.newBinding();
      binding.bind(processor);
      Callable<Void> waker =
          () -> {
            Affinity.setCpus(IdSet.of(processor.cpu()));
            binding.steer(processor);
            return null;
          };

      onNewThread(waker);
      assertThat(kernelsMask()).isEqualTo(node.minus(IdSet.of(processor.cpu())));
      binding.bind(processor);
      assertThat(kernelsMask()).isEqualTo(allowed);

      onNewThread(waker);
      Affinity.setCpus(IdSet.of(processor.cpu()));
      binding.bind(processor);
      assertThat(kernelsMask()).as("a mask set meanwhile").containsExactly(processor.cpu());
    }
  }

  @Test
  void newWorkersAndUnpinnedThreadsShedAnInheritedMask() throws Exception {
    IdSet one = Affinity.setCpus(IdSet.of(allowed.iterator().next()));
    assertThat(onNewThread(BindingTest::kernelsMask)).isEqualTo(one);
    try (SchedulerProxy proxy = register(Binding.NONE)) {
      IdSet workers =
          onNewThread(
              () -> {
                proxy.newBinding();
                return kernelsMask();
              });
      assertThat(workers).isEqualTo(allowed);
    }
    FutureTask<IdSet> task = new FutureTask<>(BindingTest::kernelsMask);
    Affinity.unpinned(Thread::new).newThread(task).start();
    assertThat(task.get()).isEqualTo(allowed);
  }

  @Test
  void aMaskOfUnknownCpusIsRefused() {
    assertThatThrownBy(() -> Affinity.setCpus(IdSet.of(60_000)))
        .isInstanceOf(BindingException.class)
        .hasMessageContaining("CPUs 60000");
  }

  @Test
  void aProbeSeesAThreadBlockedInARead() throws Exception {
    assertThat(ThreadProbe.ofCurrentThread().currentSleep()).isEqualTo(ThreadProbe.AWAKE);
    Pipe pipe = Pipe.open();
    CompletableFuture<ThreadProbe> probe = new CompletableFuture<>();
    FutureTask<Integer> read =
        new FutureTask<>(
            () -> {
              probe.complete(ThreadProbe.ofCurrentThread());
              return pipe.source().read(ByteBuffer.allocate(1));
            });
    new Thread(read, "\nState: R").start();
    while (probe.get().currentSleep() == ThreadProbe.AWAKE) {
      Thread.sleep(1);
    }
    pipe.sink().close();
    assertThat(read.get()).isEqualTo(-1);
    pipe.source().close();
  }

  private SchedulerProxy register(Binding binding) {
    return manager.register(SchedulerPolicy.builder().binding(binding).build(), this);
  }

  private static IdSet kernelsMask() {
    String status = KernelFiles.read(Path.of("/proc/thread-self/status"));
    return IdSet.parse(KernelFiles.field(status, "Cpus_allowed_list:"));
  }

  private static <T> T onNewThread(Callable<T> body) throws Exception {
    FutureTask<T> task = new FutureTask<>(body);
    new Thread(task).start();
    return task.get();
  }

  @Override
  public void granted(VirtualProcessor processor) {}

  @Override
  public void recalled(VirtualProcessor processor) {}
}
