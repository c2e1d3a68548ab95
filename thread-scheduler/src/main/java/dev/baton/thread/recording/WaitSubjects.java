package dev.baton.thread.recording;

import dev.baton.Event;
import dev.baton.fork.ForkGroup;
import dev.baton.locks.LockQueue;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Parker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What waits are for, as dumps and recordings tell it. Any thread may ask; reads may be late. */
public final class WaitSubjects {
  private WaitSubjects() {}

  /** Names the subject of a {@link WaitList}. Null stands for a wait on no list. */
  public static String describe(@Nullable Object subject) {
    if (subject == null) {
      return "the end of a sleep";
    }
    String identity = "@" + Integer.toHexString(System.identityHashCode(subject));
    if (subject instanceof ForkGroup) {
      return "task group " + identity;
    } else if (subject instanceof LockQueue) {
      return "lock " + identity;
    } else if (subject instanceof Event) {
      return "event " + identity;
    } else if (subject instanceof Future) {
      return "future " + identity;
    }
    return subject.toString();
  }

  /** The task groups that cannot finish before a context's running task has. */
  public static List<ForkGroup> groupsAround(ExecutionContext context) {
    List<ForkGroup> groups = new ArrayList<>();
    for (ForkGroup group = ForkGroup.runningOn(context); group != null; group = group.parent()) {
      groups.add(group);
    }
    return groups;
  }

  /** The context of an outside or virtual thread, while that is asleep in one of Baton's waits. */
  public static @Nullable ExecutionContext sleeperOn(Thread thread) {
    Object blocker = LockSupport.getBlocker(thread);
    if (blocker instanceof Parker parker) {
      return parker.outsider;
    }
    return blocker instanceof ExecutionContext context ? context : null;
  }
}
