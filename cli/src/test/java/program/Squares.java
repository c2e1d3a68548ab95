package program;

import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;

/** A user's program that deadlocks for good: a static initialiser waits for its own lambda. */
public final class Squares {
  private Squares() {}

  public static void main(String[] args) {
    Scheduler.setDefaultPolicy(SchedulerPolicy.builder().name("maths").build());
    ScheduleGroup oddlyNamed = Scheduler.current().createGroup("a\033b");
    System.out.println(Table.SQUARES.length + " squares in " + oddlyNamed);
  }

  private static final class Table {
    static final int[] SQUARES = new int[3];

    static {
      try (TaskGroup group = TaskGroup.open()) {
        group.run(() -> SQUARES[2] = 4);
        System.out.println("forked");
        group.await();
      }
    }
  }
}
