package dev.baton.batch.placement;

import dev.baton.batch.BatchOptions.Layout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** What is in use on one node. */
final class NodeLoad {
  final int id;
  final int cpuCount;
  final long memory;

  /** The nodes that have memory, nearest first. */
  final List<NodeLoad> memorySources = new ArrayList<>();

  long freeMemory;

  private final List<List<Integer>> cores;
  private final int[][] jobsOnThread;
  private final int[] jobsOnCore;
  private int busy;

  /** The part of this node's memory that other runners have promised. It is not free. */
  long foreignMemory;

  /** Each CPU that other runners have counts as having one more job. */
  private BitSet taken = new BitSet();

  private BitSet avoided = new BitSet();

  NodeLoad(Machine.Node node) {
    id = node.id();
    cpuCount = node.cpuCount();
    memory = node.memory();
    freeMemory = memory;
    cores = node.cores();
    jobsOnCore = new int[cores.size()];
    jobsOnThread = new int[cores.size()][];
    for (int core = 0; core < jobsOnCore.length; core++) {
      jobsOnThread[core] = new int[cores.get(core).size()];
    }
  }

  /** Says what the rest of the host has of this node. */
  void setForeign(BitSet nowTaken, BitSet nowAvoided, long nowMemory) {
    for (int core = 0; core < jobsOnCore.length && !taken.equals(nowTaken); core++) {
      for (int thread = 0; thread < jobsOnThread[core].length; thread++) {
        int cpu = cpu(core, thread);
        count(core, thread, Boolean.compare(nowTaken.get(cpu), taken.get(cpu)));
      }
    }
    taken = nowTaken;
    avoided = nowAvoided;
    freeMemory += foreignMemory - nowMemory;
    foreignMemory = nowMemory;
  }

  /** How many of its CPUs have no job, but are to be taken last. */
  int avoidedCpus() {
    int count = 0;
    for (int core = 0; core < jobsOnCore.length && !avoided.isEmpty(); core++) {
      count += jobsOnCore[core] == 0 ? avoidedOn(core) : 0;
    }
    return count;
  }

  private int avoidedOn(int core) {
    int count = 0;
    for (int cpu : cores.get(core)) {
      count += avoided.get(cpu) ? 1 : 0;
    }
    return count;
  }

  /** Where jobs on this node take their memory: here, unless this node has none. */
  NodeLoad home() {
    return memorySources.isEmpty() ? this : memorySources.get(0);
  }

  /** Negative when jobs share CPUs. */
  int freeCpus() {
    return cpuCount - busy;
  }

  /** How many CPUs a job could take on cores that nobody else uses. */
  int cpusOnIdleCores() {
    int count = 0;
    for (int core = 0; core < jobsOnCore.length; core++) {
      count += jobsOnCore[core] + avoidedOn(core) == 0 ? jobsOnThread[core].length : 0;
    }
    return count;
  }

  /** Adds {@code count} more CPUs to a job's. They are free ones, as far as there are any. */
  void take(int count, Layout layout, List<Integer> cpus) {
    int[] ownOnCore = new int[jobsOnCore.length];
    for (int added = 0; added < count; added++) {
      int bestCore = 0;
      int bestThread = 0;
      long bestCost = Long.MAX_VALUE;
      for (int core = 0; core < jobsOnCore.length; core++) {
        // A compact job finishes the core that it has begun; every other choice is the idlest core.
        int crowding =
            layout == Layout.COMPACT && ownOnCore[core] > 0
                ? -1
                : jobsOnCore[core] + avoidedOn(core);
        for (int thread = 0; thread < jobsOnThread[core].length; thread++) {
          long cost =
              ((long) jobsOnThread[core][thread] << 32)
                  + (avoided.get(cpu(core, thread)) ? 1 << 16 : 0)
                  + crowding;
          if (cost < bestCost && !(ownOnCore[core] > 0 && cpus.contains(cpu(core, thread)))) {
            bestCost = cost;
            bestCore = core;
            bestThread = thread;
          }
        }
      }
      ownOnCore[bestCore]++;
      count(bestCore, bestThread, 1);
      cpus.add(cpu(bestCore, bestThread));
    }
  }

  /** Gives back those of a job's CPUs that are on this node. */
  void release(List<Integer> cpus) {
    for (int core = 0; core < jobsOnCore.length; core++) {
      for (int thread = 0; thread < jobsOnThread[core].length; thread++) {
        if (jobsOnThread[core][thread] > 0 && cpus.contains(cpu(core, thread))) {
          count(core, thread, -1);
        }
      }
    }
  }

  private Integer cpu(int core, int thread) {
    return cores.get(core).get(thread);
  }

  private void count(int core, int thread, int change) {
    jobsOnThread[core][thread] += change;
    jobsOnCore[core] += change;
    busy += change;
  }
}
