package dev.baton.groups;

import java.util.function.Predicate;

/** The groups that a search is looking for, among those that have work. */
public enum Wanted implements Predicate<GroupQueues> {
  ANY,
  /** Those that have not used up their {@linkplain GroupShares share} of time. */
  WITHIN_SHARE,
  RUNNABLE_CONTEXTS,
  /** Those with chores that no running context is going to get to by itself. */
  UNATTENDED_CHORES,
  /** The same, among tenants and default groups, if none of their tasks is sharing a core yet. */
  FIRST_SHARER;

  @Override
  public boolean test(GroupQueues group) {
    return this == ANY
        || (this == WITHIN_SHARE && group.isWithinShare())
        || (this == RUNNABLE_CONTEXTS && group.hasRunnable())
        || (this == UNATTENDED_CHORES && group.hasUnattendedChores())
        || (this == FIRST_SHARER && group.mayAlwaysStartChore() && group.hasUnattendedChores());
  }
}
