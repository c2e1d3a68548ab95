package dev.baton.spring;

import dev.baton.policy.Propagator;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Gives a task its submitter's logging context; and its class loader, without which a task could
 * not find the classes and resources in the application's jar.
 */
final class LoggingContext implements Propagator<LoggingContext.Snapshot> {
  record Snapshot(@Nullable Map<String, String> entries, @Nullable ClassLoader loader) {}

  @Override
  public Snapshot capture() {
    return new Snapshot(MDC.getCopyOfContextMap(), Thread.currentThread().getContextClassLoader());
  }

  @Override
  public void install(Snapshot snapshot) {
    if (snapshot.entries() == null) {
      MDC.clear();
    } else {
      MDC.setContextMap(snapshot.entries());
    }
    Thread.currentThread().setContextClassLoader(snapshot.loader());
  }
}
