package dev.baton.clients;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.util.retry.Retry;

class ReactorTest extends OnEachPolicy {
  private Scheduler reactor;

  @BeforeEach
  void adapt() {
    reactor = Schedulers.fromExecutorService(scheduler);
  }

  @Test
  void valuesCrossThreadsInOrderAndOnDemand() {
    Flux<Integer> numbers =
        Flux.range(0, 20_000).subscribeOn(reactor).publishOn(reactor, 8).map(this::onScheduler);
    StepVerifier.create(numbers, 3)
        .expectNext(0, 1, 2)
        .expectNoEvent(ofMillis(10))
        .thenRequest(Long.MAX_VALUE)
        .expectNextSequence(Flux.range(3, 19_997).toIterable())
        .verifyComplete();
  }

  @Test
  void parallelRailsAddUp() {
    Mono<Integer> sum =
        Flux.range(1, 10_000)
            .parallel(8)
            .runOn(reactor)
            .map(this::onScheduler)
            .reduce(Integer::sum);
    assertThat(sum.block()).isEqualTo(50_005_000);
  }

  @Test
  void anErrorIsRetriedOnTimersAndThenReported() {
    AtomicInteger attempts = new AtomicInteger();
    Mono<Object> failing =
        Mono.fromCallable(
            () -> {
              throw new IOException("attempt " + onScheduler(attempts.incrementAndGet()));
            });
    failing
        .subscribeOn(reactor)
        .retryWhen(Retry.backoff(2, ofMillis(1)).scheduler(reactor))
        .as(StepVerifier::create)
        .verifyErrorSatisfies(error -> assertThat(error).hasRootCauseMessage("attempt 3"));
  }

  @Test
  void disposingASubscriptionInterruptsItsTask() throws Exception {
    Sleeper sleeper = new Sleeper();
    Disposable subscription = Mono.fromRunnable(sleeper).subscribeOn(reactor).subscribe();
    sleeper.started.await();
    subscription.dispose();
    sleeper.interrupted.await();
    assertThat(Mono.fromCallable(Thread::interrupted).subscribeOn(reactor).repeat(99).toIterable())
        .containsOnly(false);
  }

  @Test
  void intervalsDelaysAndTimeoutsUseBatonsTimers() {
    Flux<Long> ticks =
        Flux.interval(ofMillis(2), reactor)
            .onBackpressureBuffer()
            .take(5)
            .delayElements(ofMillis(4), reactor)
            .timeout(ofHours(1), reactor)
            .map(this::onScheduler);
    assertThat(StepVerifier.create(ticks).expectNext(0L, 1L, 2L, 3L, 4L).verifyComplete())
        .isGreaterThanOrEqualTo(ofMillis(20));

    StepVerifier.create(Mono.never().timeout(ofMillis(5), reactor))
        .verifyError(TimeoutException.class);
  }

  @Test
  void blockingCallsNeedNoElasticScheduler() {
    CyclicBarrier all = new CyclicBarrier(20);
    Flux<Integer> arrivals =
        Flux.range(0, 20).flatMap(i -> Mono.fromCallable(all::await).subscribeOn(reactor));
    assertThat(
            Mono.fromCallable(() -> arrivals.distinct().count().block())
                .subscribeOn(reactor)
                .block())
        .isEqualTo(20);
  }

  @Test
  void aGracefulDisposalDeliversWhatIsDueAndRejectsTheRest() {
    Mono<Long> pending = Mono.delay(ofMillis(20), reactor).cache();
    pending.subscribe();
    reactor.disposeGracefully().block();
    assertThat(scheduler.isTerminated()).isTrue();
    assertThat(pending.toFuture()).isCompletedWithValue(0L);
    StepVerifier.create(Mono.just(1).publishOn(reactor))
        .verifyError(RejectedExecutionException.class);
  }

  @Test
  void disposingTheSchedulerInterruptsItsTasks() throws Exception {
    Sleeper sleeper = new Sleeper();
    reactor.schedule(sleeper);
    sleeper.started.await();
    reactor.dispose();
    sleeper.interrupted.await();
    assertThat(scheduler.isShutdown()).isTrue();
  }
}
