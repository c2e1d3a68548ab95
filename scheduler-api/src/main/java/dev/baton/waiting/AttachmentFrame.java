package dev.baton.waiting;

import dev.baton.Scheduler;
import dev.baton.internal.Host;
import dev.baton.internal.StackHeadroom;
import org.jspecify.annotations.Nullable;

/** One entry in a context's stack of attached schedulers. */
public final class AttachmentFrame implements Scheduler.Attachment {
  final Host host;
  private final @Nullable AttachmentFrame outer;
  private boolean detached;

  private AttachmentFrame(Host host, @Nullable AttachmentFrame outer) {
    this.host = host;
    this.outer = outer;
  }

  public static AttachmentFrame attach(Host host) {
    StackHeadroom.require(); // An overflow halfway would leave the thread attached for good.
    ExecutionContext context = ExecutionContext.current();
    AttachmentFrame frame = new AttachmentFrame(host, context.attachment());
    context.setAttachment(frame);
    return frame;
  }

  @Override
  public void close() {
    if (detached) {
      return;
    }
    ExecutionContext context = ExecutionContext.current();
    if (context.attachment() != this) {
      throw new IllegalStateException(
          "Scheduler "
              + host.policy().name()
              + " must be detached by the thread that attached it, innermost first");
    }
    detached = true;
    context.setAttachment(outer);
  }
}
