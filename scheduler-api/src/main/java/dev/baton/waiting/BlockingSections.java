package dev.baton.waiting;

import dev.baton.Context.BlockingCall;
import dev.baton.internal.StackHeadroom;
import org.jspecify.annotations.Nullable;

/**
 * The stretches of a task that the program has declared to block. A section passes its virtual
 * processor on, and takes one again afterwards. That costs far more than a queue that is ready, so
 * one that is usually brief keeps it, and loses it only if the watcher finds it still inside.
 */
public final class BlockingSections {
  private BlockingSections() {}

  /**
   * Runs a body that may block.
   *
   * @param site the program's function, whose class tells this section's past from that of others
   */
  public static <T extends @Nullable Object, X extends Exception> T run(
      Object site, BlockingCall<T, X> body) throws X {
    ExecutionContext context = ExecutionContext.current();
    if (context.isBlocking()) {
      return body.call();
    }
    SectionHistory history = SectionHistory.of(site);
    boolean brief = history.isUsuallyBrief() && !context.isDeterministic();
    boolean timed = !brief || SectionHistory.isSampled(context.sectionCount());
    StackHeadroom.require();
    long start = 0;
    try {
      context.setBlocking(true);
      if (!brief) {
        context.stepAside();
      }
      start = timed ? System.nanoTime() : 0;
      return body.call();
    } finally {
      context.setBlocking(false);
      if (timed) {
        history.record(System.nanoTime() - start);
      }
      if (!brief) {
        context.checkpoint();
      }
    }
  }

  /** Runs a body on the context's own scheduler, even from a blocking section or an attachment. */
  public static void runAtHome(ExecutionContext context, Runnable body) {
    boolean wasBlocking = context.isBlocking();
    AttachmentFrame attached = context.attachment();
    try {
      if (wasBlocking || attached != null) {
        context.setBlocking(false);
        context.setAttachment(null);
      }
      context.checkpoint();
      body.run();
    } finally {
      if (wasBlocking || context.attachment() != attached) {
        context.setBlocking(wasBlocking);
        context.setAttachment(attached);
      }
      if (wasBlocking) {
        context.stepAside();
      }
    }
  }
}
