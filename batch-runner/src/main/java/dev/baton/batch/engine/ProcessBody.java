package dev.baton.batch.engine;

import dev.baton.batch.output.Capture;
import dev.baton.batch.process.Child;
import dev.baton.batch.process.JobMark;
import dev.baton.batch.process.Outcome;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A command that bash is running. */
record ProcessBody(Run run, Child child, JobMark mark, Capture capture) implements Body {
  @Override
  public boolean isHeldUp() {
    return capture.isPrinting() && child.awaitsReader();
  }

  @Override
  public Outcome await() {
    return child.await(capture.out(), capture.err());
  }

  @Override
  public CompletableFuture<?> end() {
    return run.terminator.end(Set.of(child.pid()), mark::equals);
  }
}
