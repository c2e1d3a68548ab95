package dev.baton.thread.tasks;

import static java.util.Objects.requireNonNull;

import dev.baton.thread.tasks.Submission.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that wait for a slot under {@code maxInFlight}, oldest first. They link to each other,
 * so that one can leave from the middle. Guarded by the {@link Admission}, except {@link #tryJoin}.
 * Callers have checked the stack's headroom, as an overflow while gathering would lose tasks.
 */
final class HeldTasks {
  private static final Object CLOSED = new Object();

  /**
   * A stack of newcomers in front of the list, so that submitters and the tasks' runners do not
   * fight over the lock. It is open only while some task with a slot is sure to look here again.
   */
  private final AtomicReference<@Nullable Object> arrivals = new AtomicReference<>(CLOSED);

  private @Nullable Submission oldest;
  private @Nullable Submission newest;

  /** Any thread: holds a task if the way in is open. */
  boolean tryJoin(Submission submission) {
    for (Object seen = arrivals.get(); seen != CLOSED; seen = arrivals.get()) {
      submission.older = (Submission) seen;
      if (arrivals.compareAndSet(seen, submission)) {
        return true;
      }
    }

    submission.older = null;
    return false;
  }

  /** Call while every slot is taken, and a freed one would be offered here. */
  void open() {
    arrivals.compareAndSet(CLOSED, null);
  }

  /** Sends later newcomers through the lock. */
  void close() {
    if (arrivals.getAndSet(CLOSED) instanceof Submission last) {
      append(last);
    }
  }

  /** False only if none is held, and none can come without the lock. */
  boolean mayHaveAny() {
    return oldest != null || arrivals.get() != CLOSED;
  }

  void add(Submission submission) {
    gatherArrivals();
    append(submission);
  }

  /** Takes the oldest task. If there is none, it closes the way in. */
  @Nullable Submission poll() {
    while (oldest == null) {
      if (arrivals.get() == CLOSED || arrivals.compareAndSet(null, CLOSED)) {
        return null;
      }
      gatherArrivals();
    }
    Submission first = oldest;
    remove(first);
    return first;
  }

  /** A group's tasks, oldest first. */
  List<Submission> allOf(Quota quota) {
    gatherArrivals();
    List<Submission> tasks = new ArrayList<>();
    for (Submission task = oldest; task != null; task = task.newer) {
      if (task.quota == quota) {
        tasks.add(task);
      }
    }
    return tasks;
  }

  /** Moves the newcomers to the list, which makes them {@link Stage#HELD}. */
  void gatherArrivals() {
    if (arrivals.get() instanceof Submission) {
      append((Submission) requireNonNull(arrivals.getAndSet(null)));
    }
  }

  /** Appends a task, and before it those that it links to as older. */
  private void append(Submission last) {
    Submission first = last;
    for (Submission task = last; task != null; task = task.older) {
      task.stage = Stage.HELD;
      task.newer = task == last ? null : first;
      first = task;
      task.quota().group.heldTasks++;
    }
    first.older = newest;
    if (newest == null) {
      setOldest(first);
    } else {
      newest.newer = first;
    }
    newest = last;
  }

  private void setOldest(@Nullable Submission task) {
    oldest = task;
    if (task != null && task.heldAt != 0) {
      task.quota().group.heldSince = task.heldAt;
    }
  }

  void remove(Submission held) {
    held.quota().group.heldTasks--;
    if (held.older == null) {
      setOldest(held.newer);
    } else {
      held.older.newer = held.newer;
    }
    if (held.newer == null) {
      newest = held.older;
    } else {
      held.newer.older = held.older;
    }
    held.older = null;
    held.newer = null;
  }
}
