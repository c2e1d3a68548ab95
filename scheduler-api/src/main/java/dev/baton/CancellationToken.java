package dev.baton;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;

/** The listening side of a {@link CancellationSource}. Once cancelled, it stays so. */
public final class CancellationToken {
  private volatile boolean cancelled;

  /** Guarded by itself. */
  private final Set<Registration> registrations = new LinkedHashSet<>();

  CancellationToken() {}

  /** Returns a token that is never cancelled. */
  public static CancellationToken none() {
    return new CancellationToken();
  }

  public boolean isCancelled() {
    return cancelled;
  }

  /** Throws {@link CancellationException} if the token is cancelled. */
  public void check() {
    if (cancelled) {
      throw new CancellationException("The token was cancelled");
    }
  }

  /** Runs a brief callback once, on the thread that cancels, or here and now if one has. */
  public Registration onCancel(Runnable callback) {
    Registration registration = new Registration(requireNonNull(callback, "callback"));
    synchronized (registrations) {
      if (!cancelled) {
        registrations.add(registration);
        return registration;
      }
    }
    callback.run();
    return registration;
  }

  /** Returns the callbacks, which the caller must run, in order of registration. */
  List<Runnable> markCancelled() {
    List<Runnable> callbacks = new ArrayList<>();
    synchronized (registrations) {
      cancelled = true;
      for (Registration registration : registrations) {
        callbacks.add(registration.callback);
      }
      registrations.clear();
    }
    return callbacks;
  }

  /** A callback's place on a token. */
  public final class Registration implements AutoCloseable {
    private final Runnable callback;

    private Registration(Runnable callback) {
      this.callback = callback;
    }

    /** Removes the callback. If the token is being cancelled it may still run. */
    @Override
    public void close() {
      synchronized (registrations) {
        registrations.remove(this);
      }
    }
  }
}
