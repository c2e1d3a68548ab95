package dev.baton.internal;

import static java.util.Objects.requireNonNull;

import dev.baton.policy.PolicyProperties;
import dev.baton.policy.Provider;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.spi.Engine;
import dev.baton.spi.SchedulerProvider;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds providers, and keeps the default scheduler. */
public final class Schedulers {
  private static final Map<SchedulerKind, KindProvider> PROVIDERS = new ConcurrentHashMap<>();

  private static SchedulerPolicy defaultPolicy = SchedulerPolicy.defaults();

  /**
   * Weak, because nobody could close a default scheduler that only loops and groups have used. Its
   * threads would then keep Baton loaded for good. Once collected it is made again on demand.
   */
  private static volatile @Nullable WeakReference<Host> defaultScheduler;

  /** The default scheduler, once the program has had it in hand and could tell it from another. */
  private static volatile @Nullable Host revealed;

  private static volatile @Nullable Runnable alertAll;

  static {
    // These load other classes as they initialize, which takes much stack. Were that left to a task
    // with little to spare, the overflow would make them unusable for the life of the JVM.
    for (String name :
        new String[] {
          "dev.baton.internal.CallbackThreads",
          "dev.baton.waiting.SectionHistory",
          "dev.baton.waiting.Waiter",
          "dev.baton.parallel.Pace",
          "dev.baton.parallel.Partitioning"
        }) {
      try {
        Class.forName(name);
      } catch (ClassNotFoundException renamed) {
        throw new AssertionError(renamed);
      }
    }
  }

  private Schedulers() {}

  public static Host create(SchedulerPolicy policy) {
    return create(policy, null);
  }

  /**
   * Has the policy's provider make a scheduler.
   *
   * @param creator the scheduler whose task asks, if any
   */
  public static Host create(SchedulerPolicy requested, @Nullable Host creator) {
    StackHeadroom.require();
    SchedulerPolicy policy = PolicyProperties.override(requested, System.getProperties());
    SchedulerProvider provider = select(policy, creator);
    if (provider.create(policy) instanceof Host scheduler) {
      SchedulerRegistry.add(scheduler);
      return scheduler;
    }
    throw new IllegalStateException(
        "Provider "
            + provider.getClass().getName()
            + " returned a scheduler that Baton did not make; use SchedulerProvider.of");
  }

  private static SchedulerProvider select(SchedulerPolicy policy, @Nullable Host creator) {
    Provider named = policy.provider().orElse(null);
    if (named instanceof SchedulerProvider provider) {
      return provider;
    } else if (named != null) {
      throw new IllegalArgumentException(
          "provider is a "
              + named.getClass().getName()
              + "; allowed: a dev.baton.spi.SchedulerProvider");
    }
    SchedulerProvider inherited = creator == null ? null : creator.inheritedProvider();
    return inherited != null ? inherited : requireProvider(policy.kind());
  }

  public static Host createOn(
      Function<? super SchedulerPolicy, ? extends Engine> engines, SchedulerPolicy policy) {
    KindProvider builder = requireProvider(SchedulerKind.THREAD);
    return builder.createOn(
        requireNonNull(engines.apply(policy), "The provider's engine is null"), policy);
  }

  public static KindProvider requireProvider(SchedulerKind kind) {
    KindProvider provider = providerOf(kind);
    if (provider == null) {
      throw new IllegalStateException(
          "No provider of "
              + kind
              + " schedulers is on the class path or module path; baton-thread-scheduler provides THREAD,"
              + " and baton-user-mode-scheduler USER_MODE");
    }
    return provider;
  }

  /** Names who can alert the contexts of every scheduler. */
  public static void alertAllContextsWith(Runnable alerter) {
    alertAll = alerter;
  }

  public static void alertAllContexts() {
    Runnable alerter = alertAll;
    if (alerter != null) {
      alerter.run();
    }
  }

  public static String dumpAll() {
    StringBuilder text = new StringBuilder();
    for (SchedulerKind kind : SchedulerKind.values()) {
      KindProvider provider = providerOf(kind);
      text.append(provider == null ? "" : provider.dumpAll());
    }
    return text.toString();
  }

  private static @Nullable KindProvider providerOf(SchedulerKind kind) {
    KindProvider provider = PROVIDERS.get(kind);
    if (provider == null && (provider = load(kind)) != null) {
      PROVIDERS.put(kind, provider);
    }
    return provider;
  }

  /**
   * Baton's own are found by name. A fat jar often keeps only one of their service files, and the
   * search for those opens every jar on the class path.
   */
  private static @Nullable KindProvider load(SchedulerKind kind) {
    String name =
        kind == SchedulerKind.THREAD
            ? "dev.baton.thread.ThreadSchedulerProvider"
            : "dev.baton.usermode.internal.UserModeProvider";
    try {
      return Class.forName(name).asSubclass(KindProvider.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException absent) {
      for (KindProvider provider :
          ServiceLoader.load(KindProvider.class, Schedulers.class.getClassLoader())) {
        if (provider.kind() == kind) {
          return provider;
        }
      }
      return null;
    }
  }

  /** Whether the scheduler that the calling thread is making is the default one. */
  public static boolean isCallerMakingDefault() {
    return Thread.holdsLock(Schedulers.class);
  }

  public static Host defaultScheduler() {
    Host host = existingDefault();
    return host != null && !host.isShutdown() ? host : createDefault();
  }

  /** Call with a scheduler that the program is about to be given. */
  public static Host reveal(Host host) {
    if (host != revealed && host == existingDefault()) {
      revealed = host;
    }
    return host;
  }

  private static @Nullable Host existingDefault() {
    WeakReference<Host> known = defaultScheduler;
    return known == null ? null : known.get();
  }

  private static synchronized Host createDefault() {
    Host host = existingDefault();
    if (host == null || host.isShutdown()) {
      host = create(defaultPolicy);
      defaultScheduler = new WeakReference<>(host);
      revealed = null;
    }
    return host;
  }

  public static synchronized void setDefaultPolicy(SchedulerPolicy policy) {
    Host host = existingDefault();
    // One that has been collected was open, and the answer must not depend on the collector.
    if (defaultScheduler != null && (host == null || !host.isShutdown())) {
      throw new IllegalStateException(
          "The default scheduler already exists: set its policy before its first use, or close it first");
    }
    defaultPolicy = policy;
  }
}
