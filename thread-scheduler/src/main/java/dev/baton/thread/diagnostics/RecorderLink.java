package dev.baton.thread.diagnostics;

import dev.baton.SchedulerMetrics;
import dev.baton.internal.CallbackThreads;
import dev.baton.thread.recording.Label;
import dev.baton.thread.recording.RecorderListener;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Connects the runtime to Flight Recorder, once, without making the first scheduler wait. */
public final class RecorderLink implements Runnable, Supplier<Map<Label, SchedulerMetrics>> {
  private static final AtomicBoolean MADE = new AtomicBoolean();

  private RecorderLink() {}

  public static void ensure() {
    if (MADE.getAndSet(true) || ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
      return;
    }
    // Flight Recorder sets this when it first records to disk, and asking it would load it.
    if (System.getProperty("jdk.jfr.repository") != null) {
      new RecorderLink().run();
    } else {
      CallbackThreads.run("baton-recorder-link", new RecorderLink());
    }
  }

  @Override
  public void run() {
    RecorderListener.install(this);
  }

  @Override
  public Map<Label, SchedulerMetrics> get() {
    Map<Label, SchedulerMetrics> all = new HashMap<>();
    MetricsCollector.ofAllSchedulers().forEach(each -> all.put(each.dispatcher.label, each.take()));
    return all;
  }
}
