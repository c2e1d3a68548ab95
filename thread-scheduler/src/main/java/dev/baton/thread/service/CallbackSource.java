package dev.baton.thread.service;

import dev.baton.internal.CallbackThreads;
import dev.baton.resource.threads.KernelInheritance;
import dev.baton.resource.threads.ThreadOrigin;

/** Callback threads serve every scheduler, so they inherit nothing from the first to need one. */
public final class CallbackSource extends CallbackThreads.Source {
  @Override
  public Thread newThread(Runnable body) {
    return ThreadOrigin.SHARED.newThread(
        "baton-callback",
        0,
        () -> {
          KernelInheritance.shedBinding();
          body.run();
        });
  }

  @Override
  protected void runStarter(Runnable job) {
    KernelInheritance.runUnlowered(job);
  }
}
