package dev.baton.thread.diagnostics;

import dev.baton.SchedulerMetrics;
import dev.baton.resource.kernel.Modules;
import dev.baton.resource.threads.KernelInheritance;
import dev.baton.resource.threads.ThreadOrigin;
import dev.baton.thread.recording.Label;
import dev.baton.thread.recording.RecorderListener;
import dev.baton.thread.service.Watcher;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Connects the runtime to Flight Recorder while the watcher runs, which is while there are
 * schedulers. Left connected, the recorder would keep Baton's classes from being unloaded.
 */
public final class RecorderLink implements Runnable, Supplier<Map<Label, SchedulerMetrics>> {
  private static final RecorderLink INSTANCE = new RecorderLink();

  /** Whether a link has been tried. The first loads classes, which no scheduler should wait for. */
  private volatile boolean tried;

  private final AtomicBoolean begun = new AtomicBoolean();

  private @Nullable RecorderListener listener; // Guarded by this.

  private RecorderLink() {}

  /** Call after the watcher has been given a scheduler. */
  public static void ensure() {
    if (!Modules.FLIGHT_RECORDER) {
      return;
    }
    Watcher.onEnd(INSTANCE);
    // Flight Recorder sets the property when it first records to disk. Asking it would load it.
    if (INSTANCE.tried || System.getProperty("jdk.jfr.repository") != null) {
      INSTANCE.run();
    } else if (!INSTANCE.begun.getAndSet(true)) {
      try {
        KernelInheritance.start(ThreadOrigin.SHARED.newThread("baton-recorder-link", 0, INSTANCE));
      } catch (OutOfMemoryError noThread) {
        INSTANCE.run();
      }
    }
  }

  /** Follows each start and end of the watcher, so the last call sees how things stand. */
  @Override
  public synchronized void run() {
    tried = true; // Before the watcher is asked: a scheduler that this call misses makes its own.
    if (listener == null && Watcher.hasSchedulers()) {
      listener = RecorderListener.install(this);
    } else if (listener != null && !Watcher.hasSchedulers()) {
      listener.uninstall();
      listener = null;
    }
  }

  @Override
  public Map<Label, SchedulerMetrics> get() {
    Map<Label, SchedulerMetrics> all = new HashMap<>();
    MetricsCollector.ofAllSchedulers().forEach(each -> all.put(each.dispatcher.label, each.take()));
    return all;
  }
}
