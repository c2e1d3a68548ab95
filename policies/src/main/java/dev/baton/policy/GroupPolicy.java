package dev.baton.policy;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A schedule group's share of its scheduler, and its limits. Immutable: each method that takes a
 * value returns a copy with that value, or throws an {@link IllegalArgumentException} that names
 * the key and what is allowed.
 *
 * <pre>{@code
 * GroupPolicy.named("acme").weight(3).maxInFlight(8).maxQueued(1000)
 * }</pre>
 */
public final class GroupPolicy {
  private static final int MAX_WEIGHT = 10_000;

  private final String name;
  private final int weight;
  private final int maxInFlight;
  private final int maxQueued;
  private final @Nullable Duration queueTimeout;

  private GroupPolicy(
      String name, int weight, int maxInFlight, int maxQueued, @Nullable Duration queueTimeout) {
    this.name = name;
    this.weight = weight;
    this.maxInFlight = maxInFlight;
    this.maxQueued = maxQueued;
    this.queueTimeout = queueTimeout;
  }

  /** Returns a policy with a weight of 1 and no limits. */
  public static GroupPolicy named(String name) {
    PolicyRules.checkName(requireNonNull(name, "name"));
    return new GroupPolicy(name, 1, SchedulerPolicy.UNLIMITED, SchedulerPolicy.UNLIMITED, null);
  }

  /** The name in metrics and messages. */
  public String name() {
    return name;
  }

  /**
   * The group's share of the scheduler's CPU time, relative to the other groups that have work:
   * from 1 to 10,000. A group without a policy has a weight of 1. Time counts while the group's
   * tasks hold a virtual processor. An idle group saves up at most 1 ms, and one that ran a long
   * task owes at most 100 ms.
   */
  public int weight() {
    return weight;
  }

  public GroupPolicy weight(int weight) {
    PolicyRules.checkRange("weight", weight, 1, MAX_WEIGHT, "");
    return new GroupPolicy(name, weight, maxInFlight, maxQueued, queueTimeout);
  }

  /** The most of its submitted tasks that have begun and not finished, blocked ones included. */
  public int maxInFlight() {
    return maxInFlight;
  }

  public GroupPolicy maxInFlight(int maxInFlight) {
    PolicyRules.checkLimit("maxInFlight", maxInFlight);
    return new GroupPolicy(name, weight, maxInFlight, maxQueued, queueTimeout);
  }

  /** The most of its submitted tasks that have not begun. */
  public int maxQueued() {
    return maxQueued;
  }

  public GroupPolicy maxQueued(int maxQueued) {
    PolicyRules.checkLimit("maxQueued", maxQueued);
    return new GroupPolicy(name, weight, maxInFlight, maxQueued, queueTimeout);
  }

  /**
   * How long a submitter waits for room in the group's full queue before it is rejected. Without
   * one, the scheduler's {@link SchedulerPolicy#queueTimeout()} applies.
   */
  public Optional<Duration> queueTimeout() {
    return Optional.ofNullable(queueTimeout);
  }

  public GroupPolicy queueTimeout(Duration queueTimeout) {
    PolicyRules.checkDuration("queueTimeout", requireNonNull(queueTimeout, "queueTimeout"));
    return new GroupPolicy(name, weight, maxInFlight, maxQueued, queueTimeout);
  }

  @Override
  public String toString() {
    return "GroupPolicy["
        + name
        + ": weight "
        + weight
        + (maxInFlight == SchedulerPolicy.UNLIMITED ? "" : ", maxInFlight " + maxInFlight)
        + (maxQueued == SchedulerPolicy.UNLIMITED ? "" : ", maxQueued " + maxQueued)
        + (queueTimeout == null ? "" : ", queueTimeout " + queueTimeout)
        + "]";
  }
}
