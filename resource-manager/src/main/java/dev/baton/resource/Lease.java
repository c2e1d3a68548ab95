package dev.baton.resource;

import dev.baton.resource.allocation.Holding;

/**
 * One scheduler's hold on one core, with a virtual processor for each unit of its oversubscription
 * factor. Only the thread that rebalances changes a lease. An ended one is kept for reuse.
 */
final class Lease {
  final SchedulerProxy owner;

  /** The CPU's place in the allocator's machine. */
  final int cpuIndex;

  final int cpuId;
  final int node;
  final int physicalNode;
  final long[] nodeMask;
  final VirtualProcessor[] processors;

  /** How many of the processors are in use; fewer than all if the maximum is no multiple. */
  private int width;

  private boolean recalled;
  private long since;

  Lease(SchedulerProxy owner, int cpuIndex, Topology.Cpu cpu, Topology topology) {
    this.owner = owner;
    this.cpuIndex = cpuIndex;
    this.cpuId = cpu.id();
    this.physicalNode = cpu.node();
    this.node = topology.nearest(cpu.node(), owner.nodeIds());
    this.nodeMask = topology.node(cpu.node()).cpus().toMask();
    this.processors = new VirtualProcessor[owner.policy().oversubscriptionFactor()];
    for (int i = 0; i < processors.length; i++) {
      processors[i] = new VirtualProcessor(this);
    }
  }

  /** Begins the lease with its first virtual processor active, and the others idle. */
  VirtualProcessor open(int width, long now) {
    this.width = width;
    recalled = false;
    since = now;
    for (int i = 0; i < width; i++) {
      processors[i].open(i == 0);
    }
    return processors[0];
  }

  /** Takes the idle virtual processors, and asks for the others. */
  void recall(long now, Notices notices) {
    if (!recalled) {
      recalled = true;
      since = now;
    }
    for (int i = 0; i < width; i++) {
      if (processors[i].recall()) {
        notices.recalled(owner, processors[i]);
      }
    }
  }

  int width() {
    return width;
  }

  boolean isRecalled() {
    return recalled;
  }

  boolean hasEnded() {
    for (int i = 0; i < width; i++) {
      if (!processors[i].isRetired()) {
        return false;
      }
    }
    return true;
  }

  Holding describe(boolean lendable, long now) {
    boolean idle = lendable;
    for (int i = 0; idle && i < width; i++) {
      idle = processors[i].isIdle();
    }
    Holding.State state =
        recalled ? Holding.State.RECALLED : idle ? Holding.State.IDLE : Holding.State.BUSY;
    return new Holding(cpuIndex, state, now - since);
  }
}
