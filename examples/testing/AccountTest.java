import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.baton.Cadence;
import dev.baton.Locks;
import dev.baton.Parallel;
import dev.baton.PeriodicTask;
import dev.baton.testkit.ScheduleFailure;
import dev.baton.testkit.ScheduleTest;
import dev.baton.testkit.TestScheduler;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

/** Tests of a bank account, under many orders and on a virtual clock. */
class AccountTest {
  static final class Account {
    private final Lock lock = Locks.newLock();
    private volatile int balance = 100;

    void withdraw(int amount) {
      lock.lock();
      try {
        int before = balance;
        balance = before >= amount ? before - amount : before;
      } finally {
        lock.unlock();
      }
    }

    /** Wrong: another task can withdraw between the check and the lock. */
    void withdrawCarelessly(int amount) {
      if (balance >= amount) {
        lock.lock();
        try {
          int before = balance;
          balance = before - amount;
        } finally {
          lock.unlock();
        }
      }
    }
  }

  @ScheduleTest(seeds = 100)
  void isNeverOverdrawn() {
    Account account = new Account();
    Parallel.invoke(() -> account.withdraw(70), () -> account.withdraw(70));
    assertEquals(30, account.balance);
  }

  @Test
  void paysADailyFee() {
    try (TestScheduler scheduler = TestScheduler.withSeed(7)) {
      scheduler.run(
          () -> {
            Account account = new Account();
            Duration day = Duration.ofDays(1);
            PeriodicTask fee =
                scheduler.repeat(Cadence.every(day).startingAfter(day), () -> account.withdraw(1));
            scheduler.advance(Duration.ofDays(30));
            assertEquals(30, fee.runs());
            assertEquals(70, account.balance);
          });
    }
  }

  @Test
  void theCarelessVersionIsCaught() {
    TestScheduler.Scenario test =
        scheduler -> {
          Account account = new Account();
          Parallel.invoke(
              () -> account.withdrawCarelessly(70), () -> account.withdrawCarelessly(70));
          assertEquals(30, account.balance);
        };
    ScheduleFailure failure =
        assertThrows(ScheduleFailure.class, () -> TestScheduler.explore(100, test));
    System.out.println(failure.getMessage());
  }
}
