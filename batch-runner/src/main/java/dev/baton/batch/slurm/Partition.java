package dev.baton.batch.slurm;

import dev.baton.batch.engine.Ticket;
import dev.baton.batch.template.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/**
 * Divides jobs into stages, which run one after another, and each stage into shards, which run side
 * by side. A job's prerequisites are in its own shard or in an earlier stage.
 *
 * <p>A job that many chains share is a hub. An edge is <em>cut</em> if it joins a hub to a job that
 * is none, jobs made from different rows, or jobs with different {@code sbatch} options; a cut edge
 * always leads to a later stage. The jobs that the other edges hold together within a stage stay in
 * one shard.
 */
public final class Partition {
  private static final int MOST_HUB_ROUNDS = 8;

  /**
   * The jobs of one Slurm array.
   *
   * @param level stages of one level differ in their {@code sbatch} options, and run side by side
   */
  public record Stage(int level, List<List<Ticket>> shards) {
    List<String> sbatchOptions() {
      return shards.get(0).get(0).job().sbatchOptions();
    }
  }

  private final List<Ticket> tickets;
  private final List<List<Integer>> dependants = new ArrayList<>();
  private final boolean[] hub;

  private Partition(List<Ticket> tickets) {
    this.tickets = tickets;
    hub = new boolean[tickets.size()];
    Map<Long, Integer> indexes = new HashMap<>();
    for (Ticket ticket : tickets) {
      indexes.put(ticket.id(), dependants.size());
      dependants.add(new ArrayList<>(0));
    }
    for (int job = 0; job < hub.length; job++) {
      for (long id : tickets.get(job).waitsFor()) {
        dependants.get(indexes.getOrDefault(id, -1)).add(job);
      }
    }
  }

  /** The stages, each with at most {@code shards} shards. */
  public static List<Stage> of(List<Ticket> tickets, int shards) {
    Partition partition = new Partition(tickets);
    int round = 0;
    while (round < MOST_HUB_ROUNDS && partition.findHubs(shards)) {
      round++;
    }
    partition.extendHubs();
    return partition.deal(partition.stages(), shards);
  }

  private boolean isCut(int from, int to) {
    Row one = tickets.get(from).job().row();
    Row other = tickets.get(to).job().row();
    return hub[from] != hub[to]
        || !sbatchOptions(from).equals(sbatchOptions(to))
        || (!isSingle(from) && !isSingle(to) && !one.equals(other));
  }

  private List<String> sbatchOptions(int job) {
    return tickets.get(job).job().sbatchOptions();
  }

  private boolean isSingle(int job) {
    return tickets.get(job).job().row().values().isEmpty();
  }

  /** Marks the widest forks, or else joins, in the groups that are too large for one shard. */
  private boolean findHubs(int shards) {
    BiPredicate<Integer, Integer> inChain = (from, to) -> !hub[from] && !isCut(from, to);
    int[] groups = groups(inChain);
    int[] sizes = new int[hub.length];
    int[] fanOut = new int[hub.length];
    int[] fanIn = new int[hub.length];
    for (int from = 0; from < hub.length; from++) {
      sizes[groups[from]]++;
      for (int to : dependants.get(from)) {
        if (inChain.test(from, to)) {
          fanOut[from]++;
          fanIn[to]++;
        }
      }
    }
    for (int job = 0; job < hub.length; job++) {
      // A fork of two is likelier a detour within one chain, unless it holds most of the jobs.
      long size = sizes[groups[job]];
      boolean wide = Math.max(fanOut[job], fanIn[job]) > 2 || 2 * size > hub.length;
      if (!isSingle(job) || !wide || size * shards <= hub.length) {
        fanOut[job] = 0;
        fanIn[job] = 0;
      }
    }
    int[] fan = max(fanOut) >= max(fanIn) ? fanOut : fanIn;
    int widest = max(fan);
    for (int job = 0; job < hub.length; job++) {
      hub[job] |= fan[job] > 1 && 2 * fan[job] > widest;
    }
    return widest > 1;
  }

  /** Steps that only lead up to a hub, or only follow from one, need no stage of their own. */
  private void extendHubs() {
    int[] runs =
        groups(
            (from, to) ->
                isSingle(from)
                    && isSingle(to)
                    && dependants.get(from).size() == 1
                    && tickets.get(to).waitsFor().size() == 1);
    for (int job = 0; job < hub.length; job++) {
      hub[runs[job]] |= hub[job];
    }
    for (int job = 0; job < hub.length; job++) {
      hub[job] = hub[runs[job]];
    }
  }

  /** Each job's earliest stage; then chains are moved late, to keep them in one piece. */
  private int[] stages() {
    List<Integer> order = order();
    int[] stages = new int[hub.length];
    for (int from : order) {
      for (int to : dependants.get(from)) {
        stages[to] = Math.max(stages[to], stages[from] + (isCut(from, to) ? 1 : 0));
      }
    }
    int[] groups = groups((from, to) -> !isCut(from, to));
    int[] lastStages = new int[hub.length];
    for (int job : order) {
      lastStages[groups[job]] = Math.max(lastStages[groups[job]], stages[job]);
    }
    for (int i = order.size() - 1; i >= 0; i--) {
      int from = order.get(i);
      stages[from] = lastStages[groups[from]];
      for (int to : dependants.get(from)) {
        stages[from] = Math.min(stages[from], stages[to] - (isCut(from, to) ? 1 : 0));
      }
    }
    return stages;
  }

  private List<Integer> order() {
    int[] missing = tickets.stream().mapToInt(ticket -> ticket.waitsFor().size()).toArray();
    List<Integer> order = new ArrayList<>();
    for (int job = 0; job < missing.length; job++) {
      if (missing[job] == 0) {
        order.add(job);
      }
    }
    for (int i = 0; i < order.size(); i++) {
      for (int to : dependants.get(order.get(i))) {
        if (--missing[to] == 0) {
          order.add(to);
        }
      }
    }
    return order;
  }

  /** For each job, the first job that it is connected to by the given edges. */
  private int[] groups(BiPredicate<Integer, Integer> joins) {
    int[] parents = new int[hub.length];
    Arrays.setAll(parents, job -> job);
    for (int from = 0; from < parents.length; from++) {
      for (int to : dependants.get(from)) {
        if (joins.test(from, to)) {
          int one = root(parents, from);
          int other = root(parents, to);
          parents[Math.max(one, other)] = Math.min(one, other);
        }
      }
    }
    Arrays.setAll(parents, job -> root(parents, job));
    return parents;
  }

  private static int root(int[] parents, int job) {
    while (parents[job] != job) {
      parents[job] = parents[parents[job]];
      job = parents[job];
    }
    return job;
  }

  private List<Stage> deal(int[] stages, int shards) {
    int[] groups = groups((from, to) -> stages[from] == stages[to]);
    Map<Integer, Map<Integer, List<Ticket>>> chainsByStage = new TreeMap<>();
    for (int job = 0; job < stages.length; job++) {
      chainsByStage
          .computeIfAbsent(stages[job], unused -> new LinkedHashMap<>())
          .computeIfAbsent(groups[job], unused -> new ArrayList<>(1))
          .add(tickets.get(job));
    }
    List<Stage> dealt = new ArrayList<>();
    chainsByStage.forEach(
        (level, chains) -> {
          Map<List<String>, List<List<Ticket>>> alike = new LinkedHashMap<>();
          for (List<Ticket> chain : chains.values()) {
            alike
                .computeIfAbsent(chain.get(0).job().sbatchOptions(), unused -> new ArrayList<>())
                .add(chain);
          }
          alike.values().forEach(each -> dealt.add(new Stage(level, balance(each, shards))));
        });
    return dealt;
  }

  /** Gives the longest remaining chain to the shard with the fewest jobs. */
  private static List<List<Ticket>> balance(List<List<Ticket>> chains, int most) {
    chains.sort(Comparator.comparingInt(chain -> -chain.size()));
    List<List<Ticket>> shards = new ArrayList<>();
    Queue<Integer> emptiest =
        new PriorityQueue<>(
            Comparator.<Integer>comparingInt(shard -> shards.get(shard).size())
                .thenComparing(Comparator.naturalOrder()));
    while (shards.size() < Math.min(most, chains.size())) {
      shards.add(new ArrayList<>());
      emptiest.add(shards.size() - 1);
    }
    for (List<Ticket> chain : chains) {
      int shard = emptiest.remove();
      shards.get(shard).addAll(chain);
      emptiest.add(shard);
    }
    shards.forEach(shard -> shard.sort(Comparator.comparingLong(Ticket::sequence)));
    return shards;
  }

  private static int max(int[] values) {
    return Arrays.stream(values).max().orElse(0);
  }
}
