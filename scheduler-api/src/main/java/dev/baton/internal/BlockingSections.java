package dev.baton.internal;

import dev.baton.Context.BlockingCall;
import org.jspecify.annotations.Nullable;

/** The stretches of a task that run without a virtual processor. */
public final class BlockingSections {
  private BlockingSections() {}

  /** Runs a body without a virtual processor, and takes one again afterwards. */
  public static <T extends @Nullable Object, X extends Exception> T run(BlockingCall<T, X> body)
      throws X {
    ExecutionContext context = ExecutionContext.current();
    if (context.isBlocking()) {
      return body.call();
    }
    StackHeadroom.require();
    context.ranges.handBack();
    try {
      context.setBlocking(true);
      context.stepAside();
      return body.call();
    } finally {
      context.setBlocking(false);
      context.checkpoint();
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
