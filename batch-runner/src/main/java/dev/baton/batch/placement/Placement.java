package dev.baton.batch.placement;

import java.util.List;
import java.util.SortedMap;

/**
 * Where a job runs.
 *
 * @param slot the lowest number, from 1, that no other running job has
 * @param cpus in ascending order
 * @param nodes the nodes of those CPUs
 * @param memory the nodes that its memory should come from, and the bytes counted against each
 * @param pinned false if other runners have those CPUs, so that only their number counts
 */
public record Placement(
    Demand demand,
    int slot,
    List<Integer> cpus,
    List<Integer> nodes,
    SortedMap<Integer, Long> memory,
    boolean pinned) {}
