package dev.baton.thread.recording;

import dev.baton.SchedulerMetrics;
import dev.baton.thread.recording.FlightEvents.Backlog;
import dev.baton.thread.recording.FlightEvents.GroupBacklog;
import dev.baton.thread.recording.FlightEvents.Load;
import dev.baton.thread.recording.FlightEvents.LoopBacklog;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.RecordingState;

/** Registers the events once Flight Recorder starts, and keeps {@link Recording} up to date. */
public final class RecorderListener implements FlightRecorderListener {
  private final Supplier<Map<Label, SchedulerMetrics>> schedulers;

  private final Queue<Runnable> hooks = new ConcurrentLinkedQueue<>();
  private volatile boolean installed = true;

  private RecorderListener(Supplier<Map<Label, SchedulerMetrics>> schedulers) {
    this.schedulers = schedulers;
  }

  /** Does not start Flight Recorder. */
  public static RecorderListener install(Supplier<Map<Label, SchedulerMetrics>> schedulers) {
    RecorderListener listener = new RecorderListener(schedulers);
    FlightRecorder.addListener(listener);
    return listener;
  }

  /** Leaves Flight Recorder with no strong reference to any of Baton's classes. */
  public void uninstall() {
    installed = false;
    FlightRecorder.removeListener(this);
    removeHooks();
    Recording.on = false;
    Recording.chores = false;
  }

  private void removeHooks() {
    for (Runnable hook = hooks.poll(); hook != null; hook = hooks.poll()) {
      FlightRecorder.removePeriodicEvent(hook);
    }
  }

  private void addHook(Class<? extends Event> type, Runnable hook) {
    FlightRecorder.addPeriodicEvent(type, hook);
    hooks.add(hook);
    // Pairs with uninstall(), which clears the flag and then removes: no late hook is left behind.
    if (!installed) {
      removeHooks();
    }
  }

  @Override
  public void recorderInitialized(FlightRecorder recorder) {
    FlightEvents.TYPES.forEach(FlightRecorder::register);
    addHook(Load.class, this::emitLoads);
    addHook(GroupBacklog.class, new Backlogs(/* ofLoops= */ false));
    addHook(LoopBacklog.class, new Backlogs(/* ofLoops= */ true));
    refresh(recorder);
  }

  @Override
  public void recordingStateChanged(jdk.jfr.Recording changed) {
    refresh(FlightRecorder.getFlightRecorder());
  }

  /** Takes no lock, as Flight Recorder may call with its own held. The last writer rechecks. */
  private static void refresh(FlightRecorder recorder) {
    boolean on;
    do {
      on = isRecording(recorder);
      Recording.on = on;
      Recording.chores = on && new FlightEvents.Chore().isEnabled();
    } while (on != isRecording(recorder));
  }

  private static boolean isRecording(FlightRecorder recorder) {
    return recorder.getRecordings().stream()
        .anyMatch(recording -> recording.getState() == RecordingState.RUNNING);
  }

  private void emitLoads() {
    // A running recording's settings can change, and no listener is told.
    Recording.chores = Recording.on && new FlightEvents.Chore().isEnabled();
    schedulers
        .get()
        .forEach(
            (label, metrics) -> {
              Load event = new Load();
              event.identify(label);
              event.coresHeld = metrics.activeProcessors();
              event.backlog = metrics.queuedTasks();
              event.blockedContexts = metrics.blockedContexts();
              event.commit();
            });
  }

  /** Emits each backlog that is not zero, and one zero when it has gone. */
  private final class Backlogs implements Runnable {
    private record Source(Label scheduler, String name) {}

    private final boolean ofLoops;
    private Set<Source> behind = new HashSet<>();

    Backlogs(boolean ofLoops) {
      this.ofLoops = ofLoops;
    }

    @Override
    public synchronized void run() {
      Set<Source> caughtUp = behind;
      behind = new HashSet<>();
      schedulers.get().forEach(this::emitAll);
      caughtUp.removeAll(behind);
      caughtUp.forEach(source -> emit(source, 0));
    }

    private void emitAll(Label label, SchedulerMetrics metrics) {
      if (ofLoops) {
        metrics.loops().forEach(loop -> emitIfBehind(label, loop.name(), loop.backlog()));
      } else {
        metrics.groups().forEach(group -> emitIfBehind(label, group.name(), group.queuedTasks()));
      }
    }

    private void emitIfBehind(Label label, String name, long backlog) {
      if (backlog > 0) {
        Source source = new Source(label, name);
        behind.add(source);
        emit(source, backlog);
      }
    }

    private void emit(Source source, long backlog) {
      Backlog event = ofLoops ? new LoopBacklog() : new GroupBacklog();
      event.identify(source.scheduler());
      event.name = source.name();
      event.backlog = backlog;
      event.commit();
    }
  }
}
