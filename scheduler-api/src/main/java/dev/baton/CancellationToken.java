package dev.baton;

import static java.util.Objects.requireNonNull;

import dev.baton.cancel.Expiry;
import dev.baton.waiting.Waits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The listening side of a {@link CancellationSource}. Once cancelled, it stays so. */
public final class CancellationToken {
  private volatile boolean cancelled;

  /** Whether a deadline cancelled it. Written before that flag. */
  private volatile boolean timedOut;

  // What will cancel it, until its source is closed.
  private volatile @Nullable Expiry expiry;
  private volatile List<CancellationToken> inputs = List.of();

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

  /**
   * Throws {@link CancellationException} if the token is cancelled: a {@link
   * DeadlineExceededException} if a deadline did that.
   */
  public void check() {
    if (cancelled) {
      throw timedOut
          ? new DeadlineExceededException()
          : new CancellationException("The token was cancelled");
    }
  }

  /**
   * The time until the nearest deadline of its source, or of one that this is linked to. It is zero
   * if that has passed, and empty if there is none or something else has cancelled the token.
   */
  public Optional<Duration> timeLeft() {
    return Expiry.timeLeft(nanosLeft());
  }

  /** Does without recursion, as a chain of links can be long. */
  private long nanosLeft() {
    long left = ownNanosLeft();
    if (inputs.isEmpty()) {
      return left;
    }
    Set<CancellationToken> seen = new HashSet<>();
    Deque<CancellationToken> pending = new ArrayDeque<>(List.of(this));
    for (CancellationToken token = pending.poll(); token != null; token = pending.poll()) {
      List<CancellationToken> further = token.inputs;
      left = Math.min(left, token.ownNanosLeft());
      if (!token.cancelled && seen.add(token)) {
        pending.addAll(further);
      }
    }
    return left;
  }

  private long ownNanosLeft() {
    long left = Expiry.nanosLeft(expiry); // First, as a cancellation goes on to forget it.
    return !cancelled ? left : timedOut ? 0 : Waits.FOREVER;
  }

  void linkTo(List<CancellationToken> tokens) {
    inputs = tokens;
  }

  void expireBy(Expiry another) {
    synchronized (registrations) {
      if (Expiry.nanosLeft(another) < Expiry.nanosLeft(expiry)) {
        expiry = another;
      }
    }
  }

  void forgetDeadlines() {
    expiry = null;
    inputs = List.of();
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
      timedOut = nanosLeft() == 0;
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
