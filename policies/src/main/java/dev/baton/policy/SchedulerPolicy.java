package dev.baton.policy;

import static java.util.Objects.requireNonNull;

import java.lang.Thread.UncaughtExceptionHandler;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a scheduler shares the machine, searches for work and limits itself. Immutable. */
public final class SchedulerPolicy {
  /** As a concurrency: one virtual processor for every core that the process may use. */
  public static final int ALL = Integer.MAX_VALUE;

  /** As a limit on tasks or contexts: none. */
  public static final int UNLIMITED = Integer.MAX_VALUE;

  /** As a context priority: that of the thread which creates the scheduler. */
  public static final int INHERIT_PRIORITY = 0;

  private static final SchedulerPolicy DEFAULTS = builder().build();

  /** A private copy, so that nothing can change it. */
  private final Builder values;

  private SchedulerPolicy(Builder values) {
    this.values = values;
  }

  /** Returns a builder that holds the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the policy that uses whatever cores are free and limits nothing. */
  public static SchedulerPolicy defaults() {
    return DEFAULTS;
  }

  /** Returns the counterpart of a fixed thread pool: at most {@code size} tasks in progress. */
  public static SchedulerPolicy fixedPool(int size) {
    Builder builder = builder().maxInFlight(size);
    builder.preset = true;
    return builder.build();
  }

  /**
   * Returns the counterpart of a single-thread executor: one task at a time, in order, on one
   * thread.
   */
  public static SchedulerPolicy serial() {
    Builder builder = fixedPool(1).toBuilder();
    builder.serial = true;
    return builder.build();
  }

  /**
   * Returns a policy for work that runs in the time that other schedulers leave: the defaults, with
   * the lowest {@link #contextPriority()}.
   */
  public static SchedulerPolicy background() {
    return builder().name("background").contextPriority(Thread.MIN_PRIORITY).build();
  }

  /** Returns a builder that holds this policy's values. */
  public Builder toBuilder() {
    return new Builder(values);
  }

  /** Whether submitted tasks must start in submission order, as under {@link #serial()}. */
  public boolean isSerial() {
    return values.serial;
  }

  /**
   * Whether the policy began as {@link #fixedPool} or {@link #serial}. Its scheduler then treats
   * timers and the JVM's exit as the JDK's pools do.
   */
  public boolean isPreset() {
    return values.preset;
  }

  /** The name in worker thread names and in messages. */
  public String name() {
    return values.name;
  }

  /** What contexts are made of. */
  public SchedulerKind kind() {
    return values.kind;
  }

  /** What makes the scheduler. Without one, Baton's own provider of the {@link #kind()} does. */
  public Optional<Provider> provider() {
    return Optional.ofNullable(values.provider);
  }

  /**
   * Virtual processors that the scheduler gets whenever it has work for them, on shared cores if
   * need be; or {@link #ALL}.
   */
  public int minConcurrency() {
    return values.minConcurrency;
  }

  /**
   * The most virtual processors that the scheduler holds, or {@link #ALL}. This limits cores, not
   * tasks: see {@code maxInFlight}.
   */
  public int maxConcurrency() {
    return values.maxConcurrency;
  }

  /** The scheduler's share of CPU time, relative to other busy schedulers of its priority. */
  public int weight() {
    return values.weight;
  }

  /** Virtual processors for each core that the scheduler holds. */
  public int oversubscriptionFactor() {
    return values.oversubscriptionFactor;
  }

  /** Whether the allocation follows demand. If not, it is fixed and never lent. */
  public boolean progressFeedback() {
    return values.progressFeedback;
  }

  /** The order in which schedule groups are searched. */
  public SchedulingProtocol protocol() {
    return values.protocol;
  }

  /** A search order that replaces the protocol's. */
  public Optional<SearchAlgorithm> searchAlgorithm() {
    return Optional.ofNullable(values.searchAlgorithm);
  }

  /** The algorithm behind each group's FIFO. */
  public ChoreQueueKind choreQueue() {
    return values.choreQueue;
  }

  /** Unblocked contexts that a virtual processor keeps for itself under cache-local search. */
  public int localContextCacheSize() {
    return values.localContextCacheSize;
  }

  /**
   * The only NUMA nodes that the scheduler may use; empty for all. If a cpuset later takes them all
   * away, its work runs on what is left until they return.
   */
  public List<Integer> nodes() {
    return values.nodes;
  }

  /** The only CPUs that the scheduler may use; empty for all. */
  public List<Integer> cpus() {
    return values.cpus;
  }

  /** How workers are tied to CPUs. */
  public Binding binding() {
    return values.binding;
  }

  /** A worker's stack in bytes, or 0 for the JVM's default. Only the part in use takes memory. */
  public long contextStackSize() {
    return values.contextStackSize;
  }

  /**
   * The workers' thread priority, or {@link #INHERIT_PRIORITY}. A scheduler takes cores from those
   * of lower priority at once. Below {@link Thread#NORM_PRIORITY}, Linux runs the workers, and any
   * thread or process that their tasks start, at a lower priority too, if there is native access.
   */
  public int contextPriority() {
    return values.contextPriority;
  }

  /**
   * The most worker threads, running and blocked together. The process has a limit of its own. In a
   * user-mode scheduler it limits the virtual threads that are in a task, and also their carriers.
   */
  public int maxContexts() {
    return values.maxContexts;
  }

  /** How long an unused worker thread is kept. */
  public Duration keepAlive() {
    return values.keepAlive;
  }

  /**
   * The most submitted tasks that have begun and not finished, blocked ones included. Held tasks
   * get free slots group by group, as a search would choose them; under {@link #serial()}, in
   * submission order.
   */
  public int maxInFlight() {
    return values.maxInFlight;
  }

  /** The most submitted tasks that have not begun. */
  public int maxQueued() {
    return values.maxQueued;
  }

  /**
   * How long a submitter waits for room in a full queue before it is rejected. Zero rejects at
   * once; without one it waits as long as it takes.
   */
  public Optional<Duration> queueTimeout() {
    return Optional.ofNullable(values.queueTimeout);
  }

  /** How long {@code close} drains before it cancels what remains. */
  public Optional<Duration> closeTimeout() {
    return Optional.ofNullable(values.closeTimeout);
  }

  /** What carries thread-bound state into tasks. */
  public Optional<Propagator<?>> propagator() {
    return Optional.ofNullable(values.propagator);
  }

  /**
   * Who is told of failures that no future or task group reports. Without one, the JVM's default
   * handler is.
   */
  public Optional<UncaughtExceptionHandler> uncaughtExceptionHandler() {
    return Optional.ofNullable(values.uncaughtExceptionHandler);
  }

  @Override
  public String toString() {
    return String.format(
        "SchedulerPolicy[%s: concurrency %s to %s, weight %d, %s]",
        name(),
        PolicyRules.concurrency(minConcurrency()),
        PolicyRules.concurrency(maxConcurrency()),
        weight(),
        protocol());
  }

  /** Collects a policy's values. Each is described at its accessor in {@link SchedulerPolicy}. */
  public static final class Builder {
    private String name = "baton";
    private SchedulerKind kind = SchedulerKind.THREAD;
    private @Nullable Provider provider;
    private int minConcurrency = 0;
    private int maxConcurrency = ALL;
    private int weight = 1;
    private int oversubscriptionFactor = 1;
    private boolean progressFeedback = true;
    private SchedulingProtocol protocol = SchedulingProtocol.CACHE_LOCAL;
    private @Nullable SearchAlgorithm searchAlgorithm;
    private ChoreQueueKind choreQueue = ChoreQueueKind.SEGMENTED;
    private int localContextCacheSize = 8;
    private List<Integer> nodes = List.of();
    private List<Integer> cpus = List.of();
    private Binding binding = Binding.AUTO;
    private long contextStackSize = 32L << 20;
    private int contextPriority = Thread.NORM_PRIORITY;
    private int maxContexts = UNLIMITED;
    private Duration keepAlive = Duration.ofSeconds(2);
    private int maxInFlight = UNLIMITED;
    private int maxQueued = UNLIMITED;
    private @Nullable Duration queueTimeout;
    private @Nullable Duration closeTimeout;
    private @Nullable Propagator<?> propagator;
    private @Nullable UncaughtExceptionHandler uncaughtExceptionHandler;
    private boolean serial;
    private boolean preset;

    private Builder() {}

    private Builder(Builder other) {
      name = other.name;
      kind = other.kind;
      provider = other.provider;
      minConcurrency = other.minConcurrency;
      maxConcurrency = other.maxConcurrency;
      weight = other.weight;
      oversubscriptionFactor = other.oversubscriptionFactor;
      progressFeedback = other.progressFeedback;
      protocol = other.protocol;
      searchAlgorithm = other.searchAlgorithm;
      choreQueue = other.choreQueue;
      localContextCacheSize = other.localContextCacheSize;
      nodes = other.nodes;
      cpus = other.cpus;
      binding = other.binding;
      contextStackSize = other.contextStackSize;
      contextPriority = other.contextPriority;
      maxContexts = other.maxContexts;
      keepAlive = other.keepAlive;
      maxInFlight = other.maxInFlight;
      maxQueued = other.maxQueued;
      queueTimeout = other.queueTimeout;
      closeTimeout = other.closeTimeout;
      propagator = other.propagator;
      uncaughtExceptionHandler = other.uncaughtExceptionHandler;
      serial = other.serial;
      preset = other.preset;
    }

    public Builder name(String name) {
      this.name = requireNonNull(name, "name");
      return this;
    }

    public Builder kind(SchedulerKind kind) {
      this.kind = requireNonNull(kind, "kind");
      return this;
    }

    public Builder provider(Provider provider) {
      this.provider = requireNonNull(provider, "provider");
      return this;
    }

    public Builder minConcurrency(int minConcurrency) {
      this.minConcurrency = minConcurrency;
      return this;
    }

    public Builder maxConcurrency(int maxConcurrency) {
      this.maxConcurrency = maxConcurrency;
      return this;
    }

    public Builder weight(int weight) {
      this.weight = weight;
      return this;
    }

    public Builder oversubscriptionFactor(int oversubscriptionFactor) {
      this.oversubscriptionFactor = oversubscriptionFactor;
      return this;
    }

    public Builder progressFeedback(boolean progressFeedback) {
      this.progressFeedback = progressFeedback;
      return this;
    }

    public Builder protocol(SchedulingProtocol protocol) {
      this.protocol = requireNonNull(protocol, "protocol");
      return this;
    }

    public Builder searchAlgorithm(SearchAlgorithm searchAlgorithm) {
      this.searchAlgorithm = requireNonNull(searchAlgorithm, "searchAlgorithm");
      return this;
    }

    public Builder choreQueue(ChoreQueueKind choreQueue) {
      this.choreQueue = requireNonNull(choreQueue, "choreQueue");
      return this;
    }

    public Builder localContextCacheSize(int localContextCacheSize) {
      this.localContextCacheSize = localContextCacheSize;
      return this;
    }

    public Builder nodes(int... nodes) {
      this.nodes = ascending(nodes);
      return this;
    }

    public Builder cpus(int... cpus) {
      this.cpus = ascending(cpus);
      return this;
    }

    private static List<Integer> ascending(int[] ids) {
      return Arrays.stream(ids).distinct().sorted().boxed().toList();
    }

    public Builder binding(Binding binding) {
      this.binding = requireNonNull(binding, "binding");
      return this;
    }

    public Builder contextStackSize(long contextStackSize) {
      this.contextStackSize = contextStackSize;
      return this;
    }

    public Builder contextPriority(int contextPriority) {
      this.contextPriority = contextPriority;
      return this;
    }

    public Builder maxContexts(int maxContexts) {
      this.maxContexts = maxContexts;
      return this;
    }

    public Builder keepAlive(Duration keepAlive) {
      this.keepAlive = requireNonNull(keepAlive, "keepAlive");
      return this;
    }

    public Builder maxInFlight(int maxInFlight) {
      this.maxInFlight = maxInFlight;
      return this;
    }

    public Builder maxQueued(int maxQueued) {
      this.maxQueued = maxQueued;
      return this;
    }

    public Builder queueTimeout(Duration queueTimeout) {
      this.queueTimeout = requireNonNull(queueTimeout, "queueTimeout");
      return this;
    }

    public Builder closeTimeout(Duration closeTimeout) {
      this.closeTimeout = requireNonNull(closeTimeout, "closeTimeout");
      return this;
    }

    public Builder propagator(Propagator<?> propagator) {
      this.propagator = requireNonNull(propagator, "propagator");
      return this;
    }

    public Builder uncaughtExceptionHandler(UncaughtExceptionHandler uncaughtExceptionHandler) {
      this.uncaughtExceptionHandler =
          requireNonNull(uncaughtExceptionHandler, "uncaughtExceptionHandler");
      return this;
    }

    /**
     * Returns the policy.
     *
     * @throws IllegalArgumentException naming the key, its value and what is allowed
     */
    public SchedulerPolicy build() {
      SchedulerPolicy policy = new SchedulerPolicy(new Builder(this));
      PolicyRules.check(policy);
      return policy;
    }
  }
}
