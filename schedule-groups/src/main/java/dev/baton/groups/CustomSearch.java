package dev.baton.groups;

import dev.baton.policy.SearchAlgorithm;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets a policy's {@link SearchAlgorithm} choose the group, with no rotation to overrule it. */
final class CustomSearch extends Search {
  private final SearchAlgorithm algorithm;
  private final Consumer<Throwable> onFailure;

  /** Taken while it is in use, since a thread that has lost this search may still be choosing. */
  private final AtomicReference<@Nullable AlgorithmChoice> idle = new AtomicReference<>();

  /**
   * A choice that has not been served yet. An algorithm with state is asked once for each chore.
   */
  private @Nullable GroupQueues chosen;

  CustomSearch(SchedulingRing home, SearchAlgorithm algorithm, Consumer<Throwable> onFailure) {
    super(home);
    this.algorithm = algorithm;
    this.onFailure = onFailure;
  }

  @Override
  @Nullable GroupQueues select() {
    GroupQueues group = chosen;
    if (group == null || !group.hasWork()) {
      group = choose();
      chosen = group;
    }
    return group;
  }

  private @Nullable GroupQueues choose() {
    AlgorithmChoice choice = idle.getAndSet(null);
    if (choice == null) {
      choice = new AlgorithmChoice(algorithm, onFailure);
    }
    home.find(choice);
    GroupQueues group = choice.choose();
    idle.lazySet(choice);
    return group;
  }

  @Override
  void served(GroupQueues group) {
    group.noteServed();
    chosen = null;
  }

  /** The algorithm decides here too, so a task may well get its virtual processor straight back. */
  @Override
  @Nullable Runnable unattendedChore(ContextQueues own, Wanted wanted) {
    GroupQueues group = select();
    chosen = null;
    return group == null || !wanted.test(group)
        ? null
        : Rotation.nextWithin(group, own, /* unattendedOnly= */ true);
  }

  /** The kinds of work within the chosen group still take turns, or one could starve the rest. */
  @Override
  @Nullable Runnable takeTurn(ContextQueues own) {
    GroupQueues group = select();
    Runnable chore =
        group == null ? null : Rotation.nextWithin(group, own, /* unattendedOnly= */ false);
    if (group != null && chore != null) {
      served(group);
    }
    return chore;
  }
}
