package words;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** The service's background work. */
@Component
class Ledger {
  private static final Logger log = LoggerFactory.getLogger(Ledger.class);

  private final AtomicLong total = new AtomicLong();

  @Async
  void add(long words) {
    LockSupport.parkNanos(500_000_000); // Stands for a slow database.
    log.info("Stored a total of {}", total.addAndGet(words));
  }

  @Scheduled(fixedRateString = "1s")
  void showTotal() {
    log.info("{} words so far", total);
  }

  @Scheduled(fixedDelayString = "1h", scheduler = "reports")
  void report() {
    log.info("Made a report");
  }
}
