package dev.baton.internal;

import dev.baton.policy.SchedulerPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds providers, and keeps the default scheduler. */
public final class Schedulers {
  private static SchedulerPolicy defaultPolicy = SchedulerPolicy.defaults();
  private static volatile @Nullable Host defaultScheduler;
  private static volatile @Nullable List<SchedulerProvider> providers;

  static {
    // These load other classes as they initialize, which takes much stack. Were that left to a task
    // with little to spare, the overflow would make them unusable for the life of the JVM.
    for (String name :
        new String[] {
          "dev.baton.internal.Errands",
          "dev.baton.internal.Waiter",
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
    StackHeadroom.require();
    for (SchedulerProvider provider : providers()) {
      if (provider.kind() == policy.kind()) {
        return provider.create(policy);
      }
    }
    throw new IllegalStateException(
        "No provider of "
            + policy.kind()
            + " schedulers is on the class path or module path; baton-thread-scheduler provides THREAD,"
            + " and baton-user-mode-scheduler USER_MODE");
  }

  public static String dumpAll() {
    StringBuilder text = new StringBuilder();
    providers().forEach(provider -> text.append(provider.dumpAll()));
    return text.toString();
  }

  /** Kept, since searching the class path takes longer than making a scheduler. */
  private static List<SchedulerProvider> providers() {
    List<SchedulerProvider> found = providers;
    if (found == null) {
      found = new ArrayList<>();
      for (SchedulerProvider provider :
          ServiceLoader.load(SchedulerProvider.class, Schedulers.class.getClassLoader())) {
        found.add(provider);
      }
      providers = found;
    }
    return found;
  }

  static Host defaultScheduler() {
    Host host = defaultScheduler;
    return host != null && !host.isShutdown() ? host : createDefault();
  }

  private static synchronized Host createDefault() {
    Host host = defaultScheduler;
    if (host == null || host.isShutdown()) {
      host = create(defaultPolicy);
      defaultScheduler = host;
    }
    return host;
  }

  public static synchronized void setDefaultPolicy(SchedulerPolicy policy) {
    Host host = defaultScheduler;
    if (host != null && !host.isShutdown()) {
      throw new IllegalStateException(
          "The default scheduler already exists: set its policy before its first use, or close it first");
    }
    defaultPolicy = policy;
  }
}
