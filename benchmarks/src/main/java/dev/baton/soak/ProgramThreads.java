package dev.baton.soak;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.soak.Ticket.Nesting;
import dev.baton.usermode.VirtualThreads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;

/** Virtual threads from a scheduler's factory, which meet in pairs and fork. */
final class ProgramThreads {
  private ProgramThreads() {}

  /**
   * The JDK starts its timer and pollers for virtual threads on first use, and does not survive a
   * refusal then.
   */
  static void startJdkThreads() throws IOException {
    Pipe pipe = Pipe.open();
    SchedulerPolicy policy = SchedulerPolicy.builder().kind(SchedulerKind.USER_MODE).build();
    try (Pipe.SourceChannel source = pipe.source();
        Scheduler scheduler = Scheduler.create(policy)) {
      Future<?> unused = scheduler.submit(() -> source.read(ByteBuffer.allocate(1)));
      scheduler.invoke(
          () -> {
            Thread.sleep(50);
            pipe.sink().close();
            return true;
          });
    }
  }

  static void perform(Play play, Dice dice) throws InterruptedException {
    ThreadFactory factory =
        dice.oneIn(2)
            ? VirtualThreads.factory(play.scheduler)
            : VirtualThreads.factory(dice.pick(play.venue.groups));
    List<Thread> threads = new ArrayList<>();
    for (int left = dice.size(40); left > 0; left--) {
      Dice own = dice.split();
      Ticket ticket = play.issue(play.venue, "virtual thread", Nesting.NEVER);
      Object baggage = Baggage.current();
      Errand errand = new Errand(ticket, () -> live(play, own));
      Thread thread =
          factory.newThread(
              () -> {
                new Baggage().install(Optional.ofNullable(baggage));
                errand.run();
              });
      thread.setUncaughtExceptionHandler((unused, failure) -> play.explain(failure));
      try {
        thread.start();
      } catch (RejectedExecutionException refusal) {
        ticket.drop();
        throw refusal;
      }
      threads.add(thread);
    }
    if (dice.oneIn(4)) {
      play.disturbance.fire();
      dice.pick(threads).interrupt();
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private static void live(Play play, Dice dice) throws Exception {
    switch (dice.between(0, 19)) {
      case 0 -> Meetings.perform(play, dice);
      case 1 -> Locking.takeTurns(play, dice);
      case 2 -> Loops.visitEachOnce(play, dice);
      default -> Pastimes.any(dice);
    }
  }
}
