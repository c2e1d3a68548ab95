package dev.baton.groups;

import dev.baton.policy.SearchAlgorithm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Asks a policy's {@link SearchAlgorithm} to choose among groups. One thread at a time uses it. */
public final class AlgorithmChoice implements Predicate<GroupQueues> {
  private final SearchAlgorithm algorithm;
  private final Consumer<Throwable> onFailure;
  private final List<GroupQueues> candidates = new ArrayList<>();
  private final List<GroupQueues> view = Collections.unmodifiableList(candidates);

  /**
   * @param onFailure told of what the algorithm throws
   */
  public AlgorithmChoice(SearchAlgorithm algorithm, Consumer<Throwable> onFailure) {
    this.algorithm = algorithm;
    this.onFailure = onFailure;
  }

  public void add(GroupQueues group) {
    candidates.add(group);
  }

  /** Adds every group that a search shows it. */
  @Override
  public boolean test(GroupQueues group) {
    group.noteOffered();
    add(group);
    return false;
  }

  /** Returns one of the groups added since the last choice, or null if there are none. */
  public @Nullable GroupQueues choose() {
    if (candidates.isEmpty()) {
      return null;
    }
    try {
      GroupQueues choice = algorithm.choose(view);
      if (choice == null || !candidates.contains(choice)) {
        throw new IllegalStateException(
            "The search algorithm chose a group that it was not offered");
      }
      return choice;
    } catch (Throwable failure) {
      onFailure.accept(failure);
      return candidates.get(0);
    } finally {
      candidates.clear();
    }
  }
}
