package dev.baton;

/** A task without a result. Unlike a {@link Runnable}, it may throw a checked exception. */
@FunctionalInterface
public interface Action {
  void run() throws Exception;
}
