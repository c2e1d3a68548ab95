package dev.baton.parallel;

import dev.baton.ElementAction;
import dev.baton.TaskGroup;
import dev.baton.fork.ForkGroup;
import dev.baton.fork.Scopes;
import java.util.function.Consumer;

/** Task groups for the algorithms that fork tasks of their own. */
public final class Groups {
  private Groups() {}

  /** Opens a group, has tasks forked in it, and awaits them. An outside thread takes part. */
  public static void run(Consumer<TaskGroup> forker) {
    Scopes.asGuest(
        context -> {
          try (TaskGroup group = ForkGroup.open(context)) {
            forker.accept(group);
            group.await();
          }
        });
  }

  /** Like {@link #run}, but the forker is itself a task of the group. */
  static void runFrom(ElementAction<TaskGroup> first) {
    Scopes.asGuest(
        context -> {
          try (ForkGroup group = ForkGroup.open(context)) {
            Scopes.runAsTask(context, group, () -> first.run(group));
            group.await();
          }
        });
  }
}
