package dev.baton.clients.coroutines

import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext

/** Handles requests concurrently, each in a coroutine, and adds up their answers. */
class Requests(
  private val forComputing: CoroutineDispatcher,
  private val forBlocking: CoroutineDispatcher,
) {
  /** Each request has a child for each of its parts, which formats and parses the request's id. */
  fun fanOut(requests: Int, parts: Int): Long =
    handle(requests) { id ->
      coroutineScope { List(parts) { async { id.toString().toLong() } }.awaitAll().sum() }
    }

  /** Each request blocks for 5 ms, as a database's driver would. */
  fun fetch(requests: Int): Long =
    handle(requests) { id ->
      withContext(forBlocking) {
        Thread.sleep(5)
        id.toLong()
      }
    }

  private fun handle(requests: Int, answer: suspend (Int) -> Long): Long =
    runBlocking(forComputing) { (1..requests).map { async { answer(it) } }.awaitAll().sum() }
}
