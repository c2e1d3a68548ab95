package dev.baton.benchmarks.flow;

import dev.baton.Channel;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;

/** The channels, each on the threads that it is made for. */
public enum ChannelKind {
  BATON,
  BATON_USER_MODE,
  /** {@code ArrayBlockingQueue}, or {@code SynchronousQueue} for a rendezvous. */
  QUEUE,
  QUEUE_VIRTUAL,
  /** {@code LinkedBlockingQueue}, or a fair {@code SynchronousQueue}. */
  LINKED_QUEUE_VIRTUAL,
  JOX_VIRTUAL,
  KOTLIN;

  Exchange create() throws ReflectiveOperationException {
    return switch (this) {
      case BATON -> new Blocking(baton(SchedulerKind.THREAD), BatonEnds::new);
      case BATON_USER_MODE -> new Blocking(baton(SchedulerKind.USER_MODE), BatonEnds::new);
      case QUEUE -> new Blocking(Executors.newCachedThreadPool(), QueueEnds::array);
      case QUEUE_VIRTUAL -> new Blocking(virtualThreads(), QueueEnds::array);
      case LINKED_QUEUE_VIRTUAL -> new Blocking(virtualThreads(), QueueEnds::linked);
      case JOX_VIRTUAL -> new Blocking(virtualThreads(), JoxEnds::create);
      case KOTLIN -> new Coroutines();
    };
  }

  private static Scheduler baton(SchedulerKind kind) {
    return Scheduler.create(SchedulerPolicy.builder().kind(kind).build());
  }

  private static ExecutorService virtualThreads() throws ReflectiveOperationException {
    return (ExecutorService)
        Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  private interface Ends {
    void send(Integer element) throws Exception;

    Integer receive() throws Exception;
  }

  private interface Factory {
    Ends create(int capacity) throws Exception;
  }

  private record Blocking(ExecutorService executor, Factory factory) implements Exchange {
    @Override
    public long run(int capacity, int pairs, Integer[] elements) throws Exception {
      Ends ends = factory.create(capacity);
      List<Future<Long>> tasks = new ArrayList<>();
      for (int pair = 0; pair < pairs; pair++) {
        tasks.add(executor.submit(() -> sendAll(ends, elements)));
        tasks.add(executor.submit(() -> receive(ends, elements.length)));
      }
      long sum = 0;
      for (Future<Long> task : tasks) {
        sum += task.get();
      }
      return sum;
    }

    private static long sendAll(Ends ends, Integer[] elements) throws Exception {
      for (Integer element : elements) {
        ends.send(element);
      }
      return 0;
    }

    private static long receive(Ends ends, int count) throws Exception {
      long sum = 0;
      for (int received = 0; received < count; received++) {
        sum += ends.receive();
      }
      return sum;
    }

    @Override
    public void shutDown() {
      executor.shutdown();
    }
  }

  private record BatonEnds(Channel<Integer> channel) implements Ends {
    BatonEnds(int capacity) {
      this(Channel.bounded(capacity));
    }

    @Override
    public void send(Integer element) throws InterruptedException {
      channel.send(element);
    }

    @Override
    public Integer receive() throws InterruptedException {
      return channel.receive();
    }
  }

  private record QueueEnds(BlockingQueue<Integer> queue) implements Ends {
    static Ends array(int capacity) {
      return new QueueEnds(
          capacity == 0 ? new SynchronousQueue<>() : new ArrayBlockingQueue<>(capacity));
    }

    static Ends linked(int capacity) {
      return new QueueEnds(
          capacity == 0
              ? new SynchronousQueue<>(/* fair= */ true)
              : new LinkedBlockingQueue<>(capacity));
    }

    @Override
    public void send(Integer element) throws InterruptedException {
      queue.put(element);
    }

    @Override
    public Integer receive() throws InterruptedException {
      return queue.take();
    }
  }

  /** Jox is built for a later Java. Constant handles are inlined as direct calls are. */
  private record JoxEnds(Object channel) implements Ends {
    private static final String TYPE = "com.softwaremill.jox.Channel";
    private static final MethodHandle SEND =
        find("send", MethodType.methodType(void.class, Object.class));
    private static final MethodHandle RECEIVE =
        find("receive", MethodType.methodType(Object.class));

    private static MethodHandle find(String name, MethodType type) {
      try {
        MethodHandle method =
            MethodHandles.publicLookup().findVirtual(Class.forName(TYPE), name, type);
        return method.asType(method.type().erase());
      } catch (ReflectiveOperationException missing) {
        throw new LinkageError(name, missing);
      }
    }

    static Ends create(int capacity) throws ReflectiveOperationException {
      Class<?> type = Class.forName(TYPE);
      return new JoxEnds(
          capacity == 0
              ? type.getMethod("newRendezvousChannel").invoke(null)
              : type.getMethod("newBufferedChannel", int.class).invoke(null, capacity));
    }

    @Override
    public void send(Integer element) {
      try {
        SEND.invokeExact(channel, (Object) element);
      } catch (Throwable failure) {
        throw new AssertionError(failure);
      }
    }

    @Override
    public Integer receive() {
      try {
        return (Integer) (Object) RECEIVE.invokeExact(channel);
      } catch (Throwable failure) {
        throw new AssertionError(failure);
      }
    }
  }
}
