package dev.baton.clients.actors;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.baton.clients.table.Program;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** Messages a second among a thousand busy Pekko actors. */
@OperationsPerInvocation(ActorBenchmark.MESSAGES)
public class ActorBenchmark extends Program {
  static final int MESSAGES = 200_000;
  private static final int ACTORS = 1000;

  /** What runs the default dispatcher. */
  public enum Pool {
    BATON,
    /** Pekko's ForkJoinPool, which has at least eight threads. */
    DEFAULT,
    /** The same with a thread for each core. */
    NARROW;

    Config config() {
      String key = "pekko.actor.default-dispatcher.";
      return ConfigFactory.parseMap(
          switch (this) {
            case BATON -> Map.of(key + "executor", BatonConfigurator.class.getName());
            case DEFAULT -> Map.of();
            case NARROW -> Map.of(key + "fork-join-executor.parallelism-min", 1);
          });
    }
  }

  @Param public Pool pool;

  /** The work for each message, in JMH's tokens of a few nanoseconds. Try {@code -p work=200}. */
  @Param("0")
  public int work;

  private final ActorRef[] actors = new ActorRef[ACTORS];
  private ActorSystem system;

  @Setup
  public void start() {
    Config quiet = ConfigFactory.parseMap(Map.of("pekko.loglevel", "WARNING"));
    system = ActorSystem.create("benchmark", pool.config().withFallback(quiet));
    for (int i = 0; i < ACTORS; i++) {
      int index = i;
      actors[i] = system.actorOf(Props.create(Relay.class, () -> new Relay(actors, index, work)));
    }
  }

  @TearDown
  public void stop() {
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
  }

  /** Each pair passes one message to and fro, so every message schedules a mailbox. */
  @Benchmark
  public void pairs() throws InterruptedException {
    send(ACTORS / 2, 2, (from, hopsLeft) -> from ^ 1);
  }

  /** Ten messages for each actor go to actors all over, so mailboxes hold several at a time. */
  @Benchmark
  public void scattered() throws InterruptedException {
    send(ACTORS * 10, 1, (from, hopsLeft) -> (from * 31 + hopsLeft * 17) % ACTORS);
  }

  /** Returns only when every chain of messages has made all its hops. */
  private void send(int chains, int stride, Route route) throws InterruptedException {
    CountDownLatch ended = new CountDownLatch(chains);
    for (int i = 0; i < chains; i++) {
      Message first = new Message(MESSAGES / chains - 1, route, ended);
      actors[i * stride % ACTORS].tell(first, ActorRef.noSender());
    }
    ended.await();
  }

  private interface Route {
    int next(int from, int hopsLeft);
  }

  private record Message(int hopsLeft, Route route, CountDownLatch ended) {}

  private static final class Relay extends UntypedAbstractActor {
    private final ActorRef[] actors;
    private final int index;
    private final int work;

    Relay(ActorRef[] actors, int index, int work) {
      this.actors = actors;
      this.index = index;
      this.work = work;
    }

    @Override
    public void onReceive(Object received) {
      Message message = (Message) received;
      Blackhole.consumeCPU(work);
      if (message.hopsLeft() == 0) {
        message.ended().countDown();
      } else {
        Message next = new Message(message.hopsLeft() - 1, message.route(), message.ended());
        actors[message.route().next(index, message.hopsLeft())].tell(next, getSelf());
      }
    }
  }
}
