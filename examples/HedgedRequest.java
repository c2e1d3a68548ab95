import dev.baton.Cancellation;
import dev.baton.Context;
import dev.baton.DeadlineExceededException;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.TaskSet;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Asks a second replica if the first is slow, and returns on time although a socket is silent. */
public class HedgedRequest {
  public static void main(String[] args) throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      Callable<String> stuck = () -> readFrom(silent);
      Callable<String> healthy = () -> "the backup's reply";

      System.out.println(hedged(stuck, healthy, Duration.ofSeconds(30)));
      System.out.println("Left behind: " + Scheduler.current().tasksLeftBehind());
      try {
        throw new AssertionError(hedged(stuck, stuck, Duration.ofMillis(100)));
      } catch (DeadlineExceededException expected) {
        System.out.println("No replica answered in 100 ms");
      }
      System.out.println(repliesWithin(Duration.ofMillis(100), List.of(healthy, stuck)));
      callAll(List.of(healthy, healthy, healthy));
    }
  }

  private static String hedged(Callable<String> primary, Callable<String> backup, Duration limit)
      throws InterruptedException {
    try (TaskSet<String> calls = TaskSet.open()) {
      calls.cancelAfter(limit);
      calls.leaveBehindAfter(Duration.ZERO); // Closing does not wait for a stuck loser.
      calls.fork(primary);
      if (!calls.awaitSuccess(Duration.ofMillis(20))) {
        calls.fork(backup);
      }
      return calls.awaitFirstSuccess();
    }
  }

  private static List<String> repliesWithin(Duration limit, List<Callable<String>> shards)
      throws InterruptedException {
    List<String> replies = new ArrayList<>();
    try (TaskSet<String> calls = TaskSet.open()) {
      calls.cancelAfter(limit);
      calls.leaveBehindAfter(Duration.ZERO);
      shards.forEach(calls::fork);
      while (calls.hasNext()) {
        replies.add(calls.awaitNext().result());
      }
    } catch (DeadlineExceededException late) {
      replies.add("(incomplete)");
    }
    return replies;
  }

  private static void callAll(List<Callable<String>> requests) {
    try (TaskGroup group = TaskGroup.open(8)) {
      for (Callable<String> request : requests) {
        group.fork(request); // Waits while eight are under way.
      }
      group.await();
    }
  }

  private static String readFrom(ServerSocket server) throws IOException {
    try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
      long millis = Cancellation.timeLeft().orElse(Duration.ofMinutes(1)).toMillis();
      socket.setSoTimeout((int) millis + 1); // To a socket, zero means no timeout.
      return "byte " + Context.blocking(() -> socket.getInputStream().read());
    } catch (IOException failure) {
      Cancellation.check(); // A loser's failure is no news.
      throw failure;
    }
  }
}
