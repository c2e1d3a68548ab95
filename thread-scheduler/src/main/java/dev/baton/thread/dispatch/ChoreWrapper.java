package dev.baton.thread.dispatch;

import org.jspecify.annotations.Nullable;

/** A queue's entry that stands for something of the program's, after which recordings name it. */
public interface ChoreWrapper {
  /** What it will run; null once it has started. */
  @Nullable Object content();
}
