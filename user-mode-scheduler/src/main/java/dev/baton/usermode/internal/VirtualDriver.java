package dev.baton.usermode.internal;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.thread.dispatch.Carrier;
import dev.baton.thread.dispatch.CarrierDriver;
import dev.baton.thread.dispatch.Dispatcher;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the virtual threads of one scheduler. */
public final class VirtualDriver extends CarrierDriver {
  final String contextName;
  final @Nullable ClassLoader classLoader;

  private final BlockSet<MountableThread> threads = new BlockSet<>();

  VirtualDriver(Dispatcher dispatcher) {
    super(dispatcher);
    classLoader = contextClassLoader();
    contextName = scheduler().policy().name() + "-context";
  }

  /** Without a group, a thread is in the default group of its creator's ring. */
  public ThreadFactory factory(@Nullable GroupQueues group) {
    return task -> ProgramThread.unstarted(this, group != null ? group : defaultGroup(), task);
  }

  void register(MountableThread mountable) {
    mountable.block = threads.add(mountable);
  }

  void forget(MountableThread mountable) {
    BlockSet.Block<MountableThread> block = mountable.block;
    if (block != null) {
      mountable.block = null; // An ended thread must not keep the others in its block.
      threads.remove(mountable, block);
    }
  }

  @Override
  public Carrier newWorker(String name) {
    Spacers.startBeside(workerCount() - 1);
    return new VirtualCarrier(this, name);
  }

  @Override
  protected Thread platformThread() {
    MountableThread caller = MountableThread.current();
    return caller == null || caller.carrier == null
        ? Thread.currentThread()
        : caller.carrier.thread();
  }

  @Override
  public boolean tryPushLocal(@Nullable GroupQueues group, Runnable chore) {
    MountableThread caller = MountableThread.current();
    if (caller == null || caller.driver != this || caller.carrier == null || caller.bound) {
      return false;
    }
    caller.bound = true;
    try {
      return caller.carrier.tryPushLocal(group, chore);
    } finally {
      caller.bound = false;
    }
  }

  @Override
  protected void carryWithoutSeat(RunnableContext runnable) {
    MountableThread mountable = (MountableThread) runnable.context();
    if (mountable.mount(null)) {
      requeue(mountable, mountable.group);
    }
  }

  @Override
  public void stopContexts() {
    threads.stream().forEach(MountableThread::stop);
  }

  @Override
  public Stream<Thread> threadsInTasks() {
    return threads.stream()
        .filter(mountable -> mountable.inTask)
        .map(mountable -> mountable.thread);
  }

  Dispatcher dispatcher() {
    return dispatcher;
  }

  @Override
  public Stream<Thread> carriedThreads() {
    return threads.stream().map(mountable -> mountable.thread);
  }

  @Override
  protected int threadCount() {
    return threads.size();
  }

  @Override
  public Map<Thread, Thread> mountedThreads() {
    Map<Thread, Thread> mounted = new HashMap<>();
    threads.stream()
        .forEach(
            mountable -> {
              VirtualCarrier carrier = mountable.carrier;
              if (carrier != null) {
                mounted.put(carrier.thread(), mountable.thread);
              }
            });
    return mounted;
  }
}
