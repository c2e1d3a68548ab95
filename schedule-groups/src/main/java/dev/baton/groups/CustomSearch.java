package dev.baton.groups;

import dev.baton.policy.SearchAlgorithm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets a policy's {@link SearchAlgorithm} choose the group, with no rotation to overrule it. */
final class CustomSearch extends Search {
  private final SearchAlgorithm algorithm;
  private final Consumer<Throwable> onFailure;

  /**
   * A choice that has not been served yet. An algorithm with state is asked once for each chore.
   */
  private @Nullable GroupQueues chosen;

  CustomSearch(SchedulingRing home, SearchAlgorithm algorithm, Consumer<Throwable> onFailure) {
    super(home, /* inBatches= */ false);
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
    List<GroupQueues> ready = new ArrayList<>();
    for (SchedulingRing ring : home.nearestFirst) {
      for (GroupQueues group : ring.groups.withWork(ReadySet.BEFORE_ALL)) {
        ready.add(group);
      }
    }
    if (ready.isEmpty()) {
      return null;
    }
    try {
      GroupQueues choice = algorithm.choose(Collections.unmodifiableList(ready));
      if (choice == null || !ready.contains(choice)) {
        throw new IllegalStateException(
            "The search algorithm chose a group that it was not offered");
      }
      return choice;
    } catch (Throwable failure) {
      onFailure.accept(failure);
      return ready.get(0);
    }
  }

  @Override
  void served(GroupQueues group) {
    chosen = null;
  }

  /** The algorithm decides here too, so a task may well get its virtual processor straight back. */
  @Override
  @Nullable Runnable unattendedChore(ContextQueues own) {
    GroupQueues group = select();
    chosen = null;
    return group == null ? null : Rotation.nextWithin(group, own, /* unattendedOnly= */ true);
  }

  /** The kinds of work within the chosen group still take turns, or one could starve the rest. */
  @Override
  @Nullable Runnable takeTurn(ContextQueues own) {
    GroupQueues group = select();
    Runnable chore =
        group == null ? null : Rotation.nextWithin(group, own, /* unattendedOnly= */ false);
    if (chore != null) {
      chosen = null;
    }
    return chore;
  }
}
