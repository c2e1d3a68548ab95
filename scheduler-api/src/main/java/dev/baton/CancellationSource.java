package dev.baton;

import dev.baton.cancel.Expiry;
import dev.baton.internal.Host;
import dev.baton.internal.StackHeadroom;
import dev.baton.spi.Timers;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import dev.baton.waiting.Waits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Cancels whatever was given its {@link CancellationToken}. */
public final class CancellationSource implements AutoCloseable {
  private final CancellationToken token = new CancellationToken();

  /** Each undoes a link or a timer. */
  private final Queue<Runnable> releases = new ConcurrentLinkedQueue<>();

  public CancellationSource() {}

  /** Returns a source that is also cancelled by any of the tokens, but never cancels them. */
  public static CancellationSource linkedTo(CancellationToken... tokens) {
    CancellationSource source = new CancellationSource();
    source.token.linkTo(List.of(tokens));
    for (CancellationToken input : tokens) {
      source.keep(input.onCancel(new Link(source))::close);
    }
    return source;
  }

  public CancellationToken token() {
    return token;
  }

  /** Cancels the token and runs all its callbacks. Throws the first of their exceptions, if any. */
  public void cancel() {
    StackHeadroom.requireAmple();
    Throwable first = null;
    Queue<Runnable> callbacks = new ArrayDeque<>(markCancelled());
    for (Runnable callback = callbacks.poll(); callback != null; callback = callbacks.poll()) {
      try {
        if (callback instanceof Link link) {
          callbacks.addAll(link.source().markCancelled()); // A long chain must take no stack.
        } else {
          callback.run();
        }
      } catch (Throwable failure) {
        if (first == null) {
          first = failure;
        } else if (failure != first) {
          first.addSuppressed(failure);
        }
      }
    }
    if (first != null) {
      throw Failures.unchecked(first);
    }
  }

  private List<Runnable> markCancelled() {
    List<Runnable> callbacks = token.markCancelled();
    close();
    return callbacks;
  }

  /**
   * Cancels after a delay, on a thread that nothing else waits for. A callback's exception then
   * goes to the handler of the scheduler that is current now.
   */
  public void cancelAfter(Duration delay) {
    Host host = ExecutionContext.current().currentHost();
    Runnable expiry =
        () -> {
          try {
            cancel();
          } catch (Throwable failure) {
            host.report(failure);
          }
        };
    token.expireBy(Expiry.after(Waits.nanos(delay), host.timers()));
    Timers.Timer timer =
        host.timers().start(Waits.nanos(delay), () -> host.runCallback("baton-deadline", expiry));
    keep(timer::stop);
  }

  private void keep(Runnable release) {
    releases.add(release);
    if (token.isCancelled()) {
      close();
    }
  }

  /** Drops the links and timers, so that a long-lived token does not keep this source alive. */
  @Override
  public void close() {
    token.forgetDeadlines();
    for (Runnable release = releases.poll(); release != null; release = releases.poll()) {
      release.run();
    }
  }

  /** The callback that cancels a linked source. */
  private record Link(CancellationSource source) implements Runnable {
    @Override
    public void run() {
      source.cancel();
    }
  }
}
