package dev.baton.thread;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what Baton logs, and keeps it off the console. */
public final class Warnings extends Handler implements AutoCloseable {
  private final Logger logger = Logger.getLogger("dev.baton");
  private final List<String> messages = new CopyOnWriteArrayList<>();

  public Warnings() {
    logger.addHandler(this);
    logger.setUseParentHandlers(false);
  }

  public boolean mention(String text) {
    return messages.stream().anyMatch(message -> message.contains(text));
  }

  @Override
  public void publish(LogRecord record) {
    messages.add(record.getMessage());
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
    logger.setUseParentHandlers(true);
  }
}
