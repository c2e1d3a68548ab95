package dev.baton.thread.recording;

import java.util.List;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** Baton's Flight Recorder events. Use this class only while {@link Recording#on}. */
public final class FlightEvents {
  static final List<Class<? extends Event>> TYPES =
      List.of(
          Grant.class,
          Release.class,
          Recall.class,
          Block.class,
          Compensation.class,
          QueueDelay.class,
          Load.class,
          GroupBacklog.class,
          LoopBacklog.class,
          Chore.class,
          StolenFork.class,
          Steal.class,
          Unmount.class);

  private static final long LEAST_QUEUE_DELAY_NANOS = 1_000_000;

  private FlightEvents() {}

  @Category("Baton")
  @StackTrace(false)
  abstract static class OfScheduler extends Event {
    String scheduler = "";
    int schedulerId;

    final void identify(Label label) {
      scheduler = label.name;
      schedulerId = label.id;
    }
  }

  abstract static class OfProcessor extends OfScheduler {
    int virtualProcessor;
    int cpu;

    final void locate(Track track) {
      identify(track.scheduler);
      virtualProcessor = track.id;
      cpu = track.cpu;
    }
  }

  abstract static class OfHolding extends OfProcessor {
    int coresHeld;

    final void commitRationed(Track track, int held) {
      if (isEnabled() && (Recording.chores || track.scheduler.takeRation())) {
        locate(track);
        coresHeld = held;
        commit();
      }
    }
  }

  @Name("dev.baton.Grant")
  @Description("A scheduler got a virtual processor")
  static final class Grant extends OfHolding {}

  @Name("dev.baton.Release")
  @Description("A scheduler gave a virtual processor back")
  static final class Release extends OfHolding {}

  @Name("dev.baton.Recall")
  @Description("The resource manager asked for a virtual processor back")
  static final class Recall extends OfProcessor {}

  /** Begun when a task gives up its virtual processor to wait. */
  @Name("dev.baton.Block")
  @Description("A task waited without a virtual processor")
  @StackTrace(true)
  @Threshold("10 ms")
  public static final class Block extends OfScheduler {
    String group = "";
    String waitedFor = "";

    /** Call on the task's own thread, whose stack says where it waited. */
    public void finish(Label label, String groupName, @Nullable Object subject) {
      end();
      if (shouldCommit()) {
        identify(label);
        group = groupName;
        waitedFor = WaitSubjects.describe(subject);
        commit();
      }
    }
  }

  @Name("dev.baton.Compensation")
  @Description("The watcher let one more thread run, to get past a task that holds up others")
  static final class Compensation extends OfScheduler {
    @Nullable Thread context;
    String reason = "";
  }

  @Name("dev.baton.QueueDelay")
  @Description("A sampled task waited a millisecond or more to start")
  static final class QueueDelay extends OfScheduler {
    String group = "";
    @Timespan long queueDelay;
  }

  @Name("dev.baton.Load")
  @Description("What a scheduler holds and has waiting")
  @Period("100 ms")
  static final class Load extends OfScheduler {
    int coresHeld;
    long backlog;
    int blockedContexts;
  }

  abstract static class Backlog extends OfScheduler {
    String name = "";
    long backlog;
  }

  @Name("dev.baton.GroupBacklog")
  @Description("The tasks queued in a schedule group, while there are any")
  @Period("100 ms")
  static final class GroupBacklog extends Backlog {}

  @Name("dev.baton.LoopBacklog")
  @Description("The messages pending in a message loop, while there are any")
  @Period("100 ms")
  static final class LoopBacklog extends Backlog {}

  /** Says where a task came from, and how long before the event began. */
  public abstract static class OfTask extends OfProcessor {
    @Nullable Thread submitter;

    /** Zero unless the submitter ran on one of the same scheduler's. */
    int submittersProcessor;

    int submittersCpu;
    @Timespan long queueDelay;

    public void submitted(Thread thread, @Nullable Track track, long nanoTime) {
      submitter = thread;
      if (track != null && track.scheduler.id == schedulerId) {
        submittersProcessor = track.id;
        submittersCpu = track.cpu;
      }
      queueDelay = System.nanoTime() - nanoTime;
      begin(); // Again, since a reader takes the submission to be the delay before the start.
    }
  }

  /** Committed when the chore ends or loses its virtual processor. */
  @Name("dev.baton.Chore")
  @Description("A chore ran on a virtual processor. One that waits has an event for each stretch")
  @Enabled(false)
  public static final class Chore extends OfTask {
    String group = "";
    @Nullable Class<?> task;
    @Nullable Thread context;
  }

  @Name("dev.baton.StolenFork")
  @Description("A forked task began on another context. Only while chores are recorded")
  static final class StolenFork extends OfTask {}

  @Name("dev.baton.Steal")
  @Description("A context took tasks from another's queue")
  @Enabled(false)
  static final class Steal extends OfProcessor {
    String group = "";
    int tasks;
    boolean acrossNodes;
  }

  @Name("dev.baton.Unmount")
  @Description("A virtual thread left its carrier. Only while chores are recorded, and incomplete")
  @Category("Baton")
  @StackTrace(false)
  static final class Unmount extends Event {}

  /**
   * JDK 25 drops the first event that a carrier commits after one of its virtual threads has
   * committed any. This one takes the fall for the end of a chore's stretch.
   */
  public static void unmount() {
    new Unmount().commit();
  }

  public static void grant(Track track, int coresHeld) {
    new Grant().commitRationed(track, coresHeld);
  }

  public static void release(Track track, int coresHeld) {
    new Release().commitRationed(track, coresHeld);
  }

  public static void recall(Track track) {
    Recall event = new Recall();
    event.locate(track);
    event.commit();
  }

  public static Block beginBlock() {
    Block event = new Block();
    event.begin();
    return event;
  }

  public static void compensation(Label label, Thread context, String reason) {
    Compensation event = new Compensation();
    event.identify(label);
    event.context = context;
    event.reason = reason;
    event.commit();
  }

  public static void queueDelay(Label label, String group, long nanos) {
    if (nanos >= LEAST_QUEUE_DELAY_NANOS) {
      QueueDelay event = new QueueDelay();
      event.identify(label);
      event.group = group;
      event.queueDelay = nanos;
      event.commit();
    }
  }

  public static Chore beginChore(Track track, String group, Class<?> task, Thread context) {
    Chore event = new Chore();
    event.locate(track);
    event.group = group;
    event.task = task;
    event.context = context;
    event.begin();
    return event;
  }

  public static void stolenFork(Track track, Thread forker, @Nullable Track from, long nanoTime) {
    StolenFork event = new StolenFork();
    event.locate(track);
    event.submitted(forker, from, nanoTime);
    event.commit();
  }

  public static void steal(Track track, String group, int tasks, boolean acrossNodes) {
    Steal event = new Steal();
    if (event.isEnabled()) {
      event.locate(track);
      event.group = group;
      event.tasks = tasks;
      event.acrossNodes = acrossNodes;
      event.commit();
    }
  }
}
