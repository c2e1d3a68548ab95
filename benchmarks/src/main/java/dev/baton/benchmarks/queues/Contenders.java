package dev.baton.benchmarks.queues;

import dev.baton.groups.fifo.ChoreQueue;
import dev.baton.policy.ChoreQueueKind;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jctools.queues.MpmcUnboundedXaddArrayQueue;
import org.jspecify.annotations.Nullable;

/** Baton's queues and their peers behind one interface. A fork uses one, so calls are inlined. */
final class Contenders {
  private Contenders() {}

  static ChoreQueue create(String name) {
    return switch (name) {
      case "ConcurrentLinkedQueue" -> new Peer(new ConcurrentLinkedQueue<>());
      case "JCTools" -> new Peer(new MpmcUnboundedXaddArrayQueue<>(1024));
      case "JCToolsRelaxed" -> new Relaxed(new MpmcUnboundedXaddArrayQueue<>(1024, 16));
      case "LockedArrayDeque" -> new Locked(new ArrayDeque<>());
      default -> ChoreQueue.create(ChoreQueueKind.valueOf(name));
    };
  }

  private static class Peer implements ChoreQueue {
    private final Queue<Runnable> queue;

    Peer(Queue<Runnable> queue) {
      this.queue = queue;
    }

    @Override
    public void offer(Runnable chore) {
      queue.add(chore);
    }

    @Override
    public @Nullable Runnable poll() {
      return queue.poll();
    }

    @Override
    public boolean isEmpty() {
      return queue.isEmpty();
    }

    @Override
    public int size() {
      return queue.size();
    }
  }

  /** Reuses its arrays, and may answer null while an offer is under way. */
  private static final class Relaxed extends Peer {
    private final MpmcUnboundedXaddArrayQueue<Runnable> relaxed;

    Relaxed(MpmcUnboundedXaddArrayQueue<Runnable> queue) {
      super(queue);
      relaxed = queue;
    }

    @Override
    public @Nullable Runnable poll() {
      return relaxed.relaxedPoll();
    }
  }

  private static final class Locked extends Peer {
    Locked(Queue<Runnable> queue) {
      super(queue);
    }

    @Override
    public synchronized void offer(Runnable chore) {
      super.offer(chore);
    }

    @Override
    public synchronized @Nullable Runnable poll() {
      return super.poll();
    }

    @Override
    public synchronized boolean isEmpty() {
      return super.isEmpty();
    }

    @Override
    public synchronized int size() {
      return super.size();
    }
  }
}
