import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.policy.Propagator;
import dev.baton.policy.SchedulerPolicy;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.helpers.BasicMDCAdapter;
import org.slf4j.spi.MDCAdapter;

/** Carries SLF4J's logging context into submitted, forked and stolen tasks. */
public class LoggingContext {
  static final class MdcPropagator implements Propagator<Map<String, String>> {
    @Override
    public Map<String, String> capture() {
      Map<String, String> entries = MDC.getCopyOfContextMap();
      return entries == null ? Map.of() : entries;
    }

    @Override
    public void install(Map<String, String> entries) {
      MDC.setContextMap(entries);
    }
  }

  public static void main(String[] args) throws Exception {
    standInForALoggingBackEnd();

    SchedulerPolicy policy = SchedulerPolicy.builder().propagator(new MdcPropagator()).build();
    try (Scheduler scheduler = Scheduler.create(policy)) {
      MDC.put("request", "17");
      Future<Set<String>> first = scheduler.submit(LoggingContext::requestsSeenByALoop);
      MDC.put("request", "18");
      Future<Set<String>> second = scheduler.submit(LoggingContext::requestsSeenByALoop);

      System.out.println("The loops logged under " + first.get() + " and " + second.get());
      if (!first.get().equals(Set.of("17")) || !second.get().equals(Set.of("18"))) {
        throw new AssertionError("A task had another request's context");
      }
    }
  }

  private static Set<String> requestsSeenByALoop() {
    Set<String> seen = ConcurrentHashMap.newKeySet();
    Parallel.forRange(
        0,
        50,
        index -> {
          Thread.sleep(2);
          seen.add(String.valueOf(MDC.get("request")));
        });
    return seen;
  }

  /** The MDC keeps nothing without a back end. A program with Logback or Log4j leaves this out. */
  private static void standInForALoggingBackEnd() throws ReflectiveOperationException {
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    LoggerFactory.getILoggerFactory();
    Method setAdapter = MDC.class.getDeclaredMethod("setMDCAdapter", MDCAdapter.class);
    setAdapter.setAccessible(true);
    setAdapter.invoke(null, new BasicMDCAdapter());
  }
}
