package dev.baton.policy;

import static dev.baton.policy.SchedulerPolicy.ALL;
import static dev.baton.policy.SchedulerPolicy.INHERIT_PRIORITY;

import java.time.Duration;

/** The values and combinations that a policy may hold. */
final class PolicyRules {
  private static final int MAX_CONCURRENCY = 32_767;
  private static final int MAX_WEIGHT = 1_000_000;
  private static final int MAX_OVERSUBSCRIPTION = 1_024;
  private static final int MAX_CACHED_CONTEXTS = 1_024;
  private static final long MIN_STACK_BYTES = 256L << 10;
  private static final long MAX_STACK_BYTES = 1L << 30;

  private PolicyRules() {}

  static void check(SchedulerPolicy policy) {
    checkValues(policy);
    checkCombinations(policy);
  }

  static String concurrency(int value) {
    return value == ALL ? "ALL" : Integer.toString(value);
  }

  private static void checkValues(SchedulerPolicy policy) {
    checkName(policy.name());
    if (policy.minConcurrency() != ALL) {
      checkRange("minConcurrency", policy.minConcurrency(), 0, MAX_CONCURRENCY, ", or ALL");
    }
    if (policy.maxConcurrency() != ALL) {
      checkRange("maxConcurrency", policy.maxConcurrency(), 1, MAX_CONCURRENCY, ", or ALL");
    }
    checkRange("weight", policy.weight(), 1, MAX_WEIGHT, "");
    checkRange(
        "oversubscriptionFactor", policy.oversubscriptionFactor(), 1, MAX_OVERSUBSCRIPTION, "");
    checkRange("localContextCacheSize", policy.localContextCacheSize(), 0, MAX_CACHED_CONTEXTS, "");
    if (policy.contextStackSize() != 0) {
      checkRange(
          "contextStackSize",
          policy.contextStackSize(),
          MIN_STACK_BYTES,
          MAX_STACK_BYTES,
          " bytes, or 0 for the JVM's default");
    }
    if (policy.contextPriority() != INHERIT_PRIORITY) {
      checkRange(
          "contextPriority",
          policy.contextPriority(),
          Thread.MIN_PRIORITY,
          Thread.MAX_PRIORITY,
          ", or INHERIT_PRIORITY");
    }
    if (!policy.nodes().isEmpty() && policy.nodes().get(0) < 0) {
      throw refusal("nodes", policy.nodes(), "node numbers of 0 or more");
    }
    if (!policy.cpus().isEmpty() && policy.cpus().get(0) < 0) {
      throw refusal("cpus", policy.cpus(), "CPU numbers of 0 or more");
    }
    checkLimit("maxContexts", policy.maxContexts());
    checkLimit("maxInFlight", policy.maxInFlight());
    checkLimit("maxQueued", policy.maxQueued());
    checkDuration("keepAlive", policy.keepAlive());
    checkDuration("queueTimeout", policy.queueTimeout().orElse(Duration.ZERO));
    checkDuration("closeTimeout", policy.closeTimeout().orElse(Duration.ZERO));
  }

  private static void checkCombinations(SchedulerPolicy policy) {
    int minimum = policy.minConcurrency();
    if (minimum != ALL && minimum > policy.maxConcurrency()) {
      throw refusal(
          "minConcurrency", minimum, "at most maxConcurrency, which is " + policy.maxConcurrency());
    }
    if (minimum != ALL && minimum > policy.maxContexts()) {
      throw refusal(
          "minConcurrency", minimum, "at most maxContexts, which is " + policy.maxContexts());
    }
    if (policy.isSerial() && policy.maxInFlight() != 1) {
      throw refusal("maxInFlight", policy.maxInFlight(), "only 1 in a serial policy");
    }
    if (policy.queueTimeout().isPresent() && policy.maxQueued() == SchedulerPolicy.UNLIMITED) {
      throw refusal("queueTimeout", policy.queueTimeout().get(), "a timeout only with maxQueued");
    }
  }

  static void checkName(String name) {
    if (name.isBlank()) {
      throw refusal("name", '"' + name + '"', "text that is not blank");
    }
  }

  static void checkRange(String key, long value, long least, long most, String more) {
    if (value < least || value > most) {
      throw refusal(key, value, least + " to " + most + more);
    }
  }

  static void checkLimit(String key, int value) {
    if (value < 1) {
      throw refusal(key, value, "1 or more, or UNLIMITED");
    }
  }

  static void checkDuration(String key, Duration value) {
    if (value.isNegative()) {
      throw refusal(key, value, "zero or longer");
    }
  }

  private static IllegalArgumentException refusal(String key, Object value, String allowed) {
    return new IllegalArgumentException(key + " is " + value + "; allowed: " + allowed);
  }
}
