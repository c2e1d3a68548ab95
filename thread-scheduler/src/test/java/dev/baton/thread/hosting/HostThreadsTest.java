package dev.baton.thread.hosting;

import static dev.baton.thread.Fixtures.awaitCollection;
import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How Baton's threads look to a host, and what it keeps in the host's own. */
class HostThreadsTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final ThreadGroup plugin = new ThreadGroup("plugin");

  @Test
  void aWorkerIsItsCreatorsAndNotItsFirstSubmitters() throws Exception {
    Scheduler scheduler = fixtures.create(1);
    Thread worker = inPlugin(() -> scheduler.submit(Thread::currentThread).get());
    assertThat(worker.getThreadGroup()).isSameAs(Thread.currentThread().getThreadGroup());
    assertThat(worker.getContextClassLoader())
        .isSameAs(Thread.currentThread().getContextClassLoader());
  }

  @Test
  @SuppressWarnings("removal")
  void aSchedulerOutlivesItsCreatorsGroup() throws Exception {
    plugin.setDaemon(true); // JDK 17 destroys such a group when its last thread ends.
    assertThat(inPlugin(() -> fixtures.create(1)).submit(() -> 1).get()).isOne();
  }

  /** As Maven's exec:java does: it waits for the group's threads, and interrupts the daemons. */
  @Test
  void aHostCanWaitForAPresetsWorkAndThenEndItsIdleWorkers() throws Exception {
    SchedulerPolicy.Builder policy =
        SchedulerPolicy.fixedPool(1).toBuilder().keepAlive(Duration.ofHours(1));
    Scheduler scheduler = inPlugin(() -> fixtures.create(1, policy));
    Event finish = new Event();
    Future<Thread> task =
        scheduler.submit(
            () -> {
              finish.await();
              return Thread.currentThread();
            });
    Thread[] members = new Thread[8];
    plugin.enumerate(members);
    assertThat(members).anyMatch(thread -> thread != null && !thread.isDaemon());

    finish.set();
    Thread worker = task.get();
    eventually(
        () -> {
          plugin.interrupt();
          return !worker.isAlive();
        });
    assertThat(scheduler.submit(() -> 1).get()).isOne();
  }

  @Test
  void aCollectionTakesNeitherAnAttachmentNorAnEarlyUnblock() throws Exception {
    Scheduler scheduler = fixtures.create(1);
    inPlugin(
        () -> {
          awaitCollection(unblockedEarly());
          Context.block();
          try (Scheduler.Attachment unused = scheduler.attach()) {
            System.gc();
            assertThat(Scheduler.current()).isSameAs(scheduler);
          }
          Context held = Context.current();
          System.gc();
          return assertThat(Context.current()).isSameAs(held);
        });
  }

  private static WeakReference<Context> unblockedEarly() throws Exception {
    Context own = Context.current();
    Thread other = new Thread(own::unblock);
    other.start();
    other.join();
    return new WeakReference<>(own);
  }

  private <T> T inPlugin(Callable<T> job) throws Exception {
    FutureTask<T> task = new FutureTask<>(job);
    Thread thread = new Thread(plugin, task);
    thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
    thread.start();
    thread.join();
    return task.get();
  }
}
