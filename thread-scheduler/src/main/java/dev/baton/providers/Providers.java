package dev.baton.providers;

import static java.util.Objects.requireNonNull;

import dev.baton.internal.Schedulers;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.spi.SchedulerProvider;
import dev.baton.thread.BuiltInProvider;

/** Providers of Baton's own schedulers, for {@link SchedulerPolicy.Builder#provider}. */
public final class Providers {
  private Providers() {}

  /**
   * Returns a provider whose schedulers share the cores of a resource manager, and take no account
   * of those on any other. Each is of the kind that its policy names.
   */
  public static SchedulerProvider on(ResourceManager resources) {
    requireNonNull(resources, "resources");
    return policy ->
        ((BuiltInProvider) Schedulers.requireProvider(policy.kind())).createOn(resources, policy);
  }
}
