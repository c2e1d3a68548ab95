package dev.baton.groups;

import org.jspecify.annotations.Nullable;

/** Takes one chore from each group in turn, through all rings. */
final class FairSearch extends Search {
  private final GroupCursor cursor;

  FairSearch(SchedulingRing home) {
    super(home);
    cursor = new GroupCursor(home);
  }

  @Override
  @Nullable GroupQueues select() {
    return cursor.peek(Wanted.ANY);
  }

  @Override
  void served(GroupQueues group) {
    cursor.served();
  }
}
