import dev.baton.Context;
import dev.baton.Parallel;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.policy.GroupPolicy;
import dev.baton.policy.SchedulerPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;

/** One scheduler shared by two customers and a pool of database connections. */
public class Tenants {
  private static final Semaphore CONNECTIONS = new Semaphore(10);

  public static void main(String[] arguments) throws Exception {
    try (Scheduler scheduler = Scheduler.create(SchedulerPolicy.defaults())) {
      customers(scheduler);
      database(scheduler);
    }
  }

  private static void customers(Scheduler scheduler) throws Exception {
    ScheduleGroup acme = scheduler.createGroup(GroupPolicy.named("acme").weight(3));
    ScheduleGroup trial =
        scheduler.createGroup(
            GroupPolicy.named("trial").maxInFlight(2).maxQueued(100).queueTimeout(Duration.ZERO));
    Future<Long> answer = acme.submit(() -> search(1_000));

    List<Future<Long>> endless = new ArrayList<>();
    for (int request = 0; request < 100; request++) {
      endless.add(trial.submit(() -> search(Integer.MAX_VALUE)));
    }
    System.out.println("acme found " + answer.get());

    trial.setPolicy(trial.policy().maxInFlight(1)); // Applies to what is queued, too.
    List<Runnable> neverStarted = trial.cancel();
    System.out.println("trial gave up " + neverStarted.size() + " of " + endless.size());
  }

  private static long search(int documents) {
    return Parallel.reduceLong(0, documents, 0, id -> Long.toString(id).hashCode() % 2, Long::sum);
  }

  private static void database(Scheduler scheduler) throws Exception {
    ScheduleGroup database =
        scheduler.createGroup(
            GroupPolicy.named("database")
                .maxInFlight(10) // The size of the connection pool.
                .maxQueued(1_000)
                .queueTimeout(Duration.ofSeconds(1)));
    List<Future<String>> rows = new ArrayList<>();
    for (int id = 0; id < 100; id++) {
      String sql = "select name from customer where id = " + id;
      Future<String> row = database.submit(() -> Context.blocking(() -> query(sql)));
      rows.add(row);
    }
    for (Future<String> row : rows) {
      row.get();
    }
    System.out.println(rows.size() + " queries each found a free connection");
  }

  private static String query(String sql) throws InterruptedException {
    if (!CONNECTIONS.tryAcquire()) {
      throw new IllegalStateException("The pool is exhausted");
    }
    try {
      Thread.sleep(2);
      return sql;
    } finally {
      CONNECTIONS.release();
    }
  }
}
