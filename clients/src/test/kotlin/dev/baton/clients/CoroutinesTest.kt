package dev.baton.clients

import java.io.IOException
import java.util.concurrent.CyclicBarrier
import java.util.concurrent.RejectedExecutionException
import kotlin.time.Duration.Companion.hours
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.measureTime
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.asContextElement
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.asFlow
import kotlinx.coroutines.flow.buffer
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.runInterruptible
import kotlinx.coroutines.withTimeoutOrNull
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.Test

class CoroutinesTest : OnEachPolicy() {
  private val dispatcher by lazy { scheduler.asCoroutineDispatcher() }

  private fun onBaton(body: suspend CoroutineScope.() -> Unit) = runBlocking(dispatcher, body)

  @Test
  fun `a tree of coroutines adds up`() = onBaton { assertThat(fibonacci(18)).isEqualTo(2_584) }

  private suspend fun fibonacci(n: Int): Int = coroutineScope {
    if (n < 2) return@coroutineScope onScheduler(n)
    val left = async { fibonacci(n - 1) }
    fibonacci(n - 2) + left.await()
  }

  @Test
  fun `a flow keeps its order through a rendezvous`() = onBaton {
    val received = (1..5_000).asFlow().buffer(0).map { onScheduler(it) }.toList()
    assertThat(received).isEqualTo((1..5_000).toList())
  }

  @Test
  fun `a failure cancels its siblings and reaches the parent`() {
    assertThatThrownBy {
        onBaton {
          launch { delay(1.hours) }
          launch { throw IOException("disk full") }
        }
      }
      .isInstanceOf(IOException::class.java)
      .hasMessage("disk full")
  }

  @Test
  fun `cancelling interrupts a blocking call and nothing after it`() = onBaton {
    val sleeper = Sleeper()
    val job = launch { runInterruptible { sleeper.run() } }
    sleeper.started.await()
    job.cancelAndJoin()
    assertThat(sleeper.interrupted.count).isZero()
    assertThat(List(100) { async { Thread.interrupted() } }.awaitAll()).containsOnly(false)
  }

  @Test
  fun `delays and timeouts use the scheduler's timers`() = onBaton {
    val delays = List(1_000) { async { onScheduler(measureTime { delay(20.milliseconds) }) } }
    assertThat(delays.awaitAll()).allMatch { it >= 20.milliseconds }
    assertThat(scheduler.metrics().timerLateness().count()).isGreaterThanOrEqualTo(1_000)
    assertThat(withTimeoutOrNull<String>(5.milliseconds) { awaitCancellation() }).isNull()
    assertThat(withTimeoutOrNull(1.hours) { async { "in time" }.await() }).isEqualTo("in time")
  }

  @Test
  fun `coroutines that only yield starve neither older ones nor timers`() = onBaton {
    val spinners = List(8) { launch { while (true) yield() } }
    assertThat(List(100) { async { delay(1.milliseconds) } }.awaitAll()).hasSize(100)
    spinners.forEach { it.cancelAndJoin() }
  }

  @Test
  fun `blocking calls need no IO dispatcher`() = onBaton {
    val all = CyclicBarrier(20)
    val arrivals = runBlocking(dispatcher) { List(20) { async { all.await() } }.awaitAll() }
    assertThat(arrivals).containsExactlyInAnyOrderElementsOf(0..19)
  }

  @Test
  fun `a thread-local element follows its coroutine`() = onBaton {
    val user = ThreadLocal<Int>()
    val seen =
      List(100) { id ->
        async(user.asContextElement(id)) {
          delay(1.milliseconds)
          user.get()
        }
      }
    assertThat(seen.awaitAll()).isEqualTo((0..99).toList())
  }

  @Test
  fun `closing the dispatcher lets a delay end and cancels new coroutines`() =
    runBlocking<Unit> {
      val sleeping =
        async(dispatcher, CoroutineStart.UNDISPATCHED) {
          delay(20.milliseconds)
          "woke"
        }
      dispatcher.close()
      assertThat(sleeping.await()).isEqualTo("woke")

      val late = async(dispatcher) { "ran" }
      assertThat(runCatching { late.await() }.exceptionOrNull())
        .hasRootCauseInstanceOf(RejectedExecutionException::class.java)
    }
}
