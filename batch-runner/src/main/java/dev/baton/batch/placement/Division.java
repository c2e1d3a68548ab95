package dev.baton.batch.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Divides a machine between runners. Each works this out for itself, from what the others have
 * told. It may take whatever is free, but beyond its fair share it leaves room for those that wait
 * and have less than theirs. It looks at no clock and no real machine.
 */
public final class Division {
  private final Machine machine;
  private final Holding own;
  private final List<Holding> peers;

  public Division(Machine machine, Holding own, List<Holding> peers) {
    this.machine = machine;
    this.own = own;
    this.peers = peers;
  }

  /**
   * What this runner may have.
   *
   * @param jobs how many may run whatever the others hold
   * @param busy the CPUs that unknown processes are using
   * @param unusedCpus how many of the peers' CPUs have long been idle
   */
  public Allowance allowance(int jobs, BitSet busy, int unusedCpus) {
    BitSet taken = new BitSet();
    BitSet avoided = (BitSet) busy.clone();
    Map<Integer, Long> promised = new HashMap<>();
    for (Holding peer : peers) {
      taken.or(peer.pinned());
      peer.memoryByNode().forEach((node, bytes) -> promised.merge(node, bytes, Long::sum));
      // The room that is left for a confined runner must be where it can use it.
      if (peer.cpus().wanted() > 0 && peer.allowed().cardinality() < machine.cpuCount()) {
        avoided.or(peer.allowed());
      }
    }
    List<Holding> group = peers.stream().filter(peer -> peer.group() == own.group()).toList();
    Part cpus = cpus(machine.cpuCount(), peers, this::cpusHere, unusedCpus);
    if (machine.cpuLimit() < machine.cpuCount()) {
      Part quota = cpus(machine.cpuLimit(), group, Holding::cpus, unusedCpus);
      cpus = new Part(Math.min(cpus.limit(), quota.limit()), Math.min(cpus.fair(), quota.fair()));
    }
    long memory =
        Math.min(
            memory(machine.memory(), peers, this::memoryHere),
            memory(machine.memoryLimit(), group, Holding::memory));
    return new Allowance(cpus.limit(), cpus.fair(), jobs, memory, taken, avoided, promised);
  }

  /** The most that this runner may hold of a resource, and its fair share. */
  private record Part(long limit, long fair) {}

  private Share cpusHere(Holding peer) {
    long load = peer.loadOn(own.allowed());
    long reach = Holding.common(peer.allowed(), own.allowed()) - load;
    return new Share(load, Math.min(peer.cpus().wanted(), reach), peer.cpus().step());
  }

  private Share memoryHere(Holding peer) {
    long bytes = 0;
    for (Machine.Node node : machine.nodes()) {
      bytes += Math.min(node.memory(), peer.memoryByNode().getOrDefault(node.id(), 0L));
    }
    return peer.memory().holding(bytes);
  }

  private static Part cpus(
      long total, List<Holding> rivals, Function<Holding, Share> measure, int unused) {
    long fair = fairShare(total, rivals.stream().map(measure).toList());
    List<Share> shares = new ArrayList<>();
    for (Holding rival : rivals) {
      Share share = measure.apply(rival);
      // One that insists will never make room, so this one does not wait for that.
      shares.add(rival.insists() ? share.holding(Math.min(share.held(), fair)) : share);
    }
    return new Part(limit(total, shares, fair) + unused, fair);
  }

  private long memory(long total, List<Holding> rivals, Function<Holding, Share> measure) {
    List<Share> shares = rivals.stream().map(measure).toList();
    long limit = limit(total, shares, fairShare(total, shares));
    // A job may need more than a fair share. Then those that go on starting jobs make room for it.
    long room = total;
    int yielding = 1;
    for (Share share : shares) {
      room -= share.wanted() == 0 ? share.held() : 0;
      yielding += share.wanted() > 0 && share.held() > 0 ? 1 : 0;
    }
    for (Holding rival : rivals) {
      Share share = rival.memory();
      boolean goesFirst = own.memory().held() > 0 || rival.waitingSince() < own.waitingSince();
      if (share.held() == 0 && share.wanted() > 0 && share.step() <= room && goesFirst) {
        limit = Math.min(limit, (room - share.step()) / yielding);
      }
    }
    return limit;
  }

  /** An equal part of what is left when those that ask for less than that have all they ask. */
  private static long fairShare(long total, List<Share> rivals) {
    long left = total;
    int runners = rivals.size() + 1;
    for (long demand :
        rivals.stream().mapToLong(share -> share.held() + share.wanted()).sorted().toArray()) {
      if (demand <= left / runners) {
        left -= demand;
        runners--;
      }
    }
    return Math.max(1, left / runners);
  }

  private static long limit(long total, List<Share> rivals, long fair) {
    long free = total;
    long reserved = 0;
    for (Share rival : rivals) {
      free -= rival.held();
      long due = Math.max(0, Math.min(rival.wanted(), fair - rival.held()));
      reserved += due - due % Math.max(1, rival.step());
    }
    return Math.max(Math.min(fair, free), free - reserved);
  }
}
