package dev.baton.usermode.internal;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.thread.Carriage;
import dev.baton.thread.Carrier;
import dev.baton.thread.ThreadScheduler;
import dev.baton.thread.Worker;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the virtual threads of one scheduler. */
public final class VirtualCarriage extends Carriage {
  final String contextName;
  final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();

  private final Set<Passenger> passengers = ConcurrentHashMap.newKeySet();

  VirtualCarriage(ThreadScheduler scheduler) {
    super(scheduler);
    contextName = scheduler.policy().name() + "-context";
  }

  /** Without a group, a thread is in the default group of its creator's ring. */
  public ThreadFactory factory(@Nullable GroupQueues group) {
    return task -> ProgramThread.unstarted(this, group != null ? group : defaultGroup(), task);
  }

  void register(Passenger passenger) {
    passengers.add(passenger);
  }

  void forget(Passenger passenger) {
    passengers.remove(passenger);
  }

  @Override
  protected Carrier newCarrier(Worker worker) {
    Spacers.startBeside(workerCount() - 1);
    return new VirtualCarrier(this, worker);
  }

  @Override
  protected Thread platformThread() {
    Passenger caller = Passenger.current();
    return caller == null || caller.carrier == null
        ? Thread.currentThread()
        : caller.carrier.thread();
  }

  @Override
  protected boolean tryPushLocal(Runnable chore) {
    Passenger caller = Passenger.current();
    if (caller == null || caller.carriage != this || caller.carrier == null || caller.bound) {
      return false;
    }
    caller.bound = true;
    try {
      return caller.carrier.tryPushLocal(chore);
    } finally {
      caller.bound = false;
    }
  }

  @Override
  protected void carryWithoutSeat(RunnableContext runnable) {
    Passenger passenger = (Passenger) runnable.context();
    if (passenger.mount(null)) {
      requeue(passenger, passenger.group);
    }
  }

  @Override
  protected void stopContexts() {
    passengers.forEach(Passenger::stop);
  }

  @Override
  protected Stream<Thread> threads() {
    return passengers.stream().map(passenger -> passenger.thread);
  }

  @Override
  protected int threadCount() {
    return passengers.size();
  }

  @Override
  protected Map<Thread, Thread> mountedThreads() {
    Map<Thread, Thread> mounted = new HashMap<>();
    for (Passenger passenger : passengers) {
      VirtualCarrier carrier = passenger.carrier;
      if (carrier != null) {
        mounted.put(carrier.thread(), passenger.thread);
      }
    }
    return mounted;
  }
}
