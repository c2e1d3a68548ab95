package dev.baton.clients.web;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A service that prices each item of an order in an {@code @Async} call. Item n costs n. */
@EnableAutoConfiguration
@EnableAsync
@Import(Shop.Prices.class)
@RestController
class Shop {
  private final Prices prices;

  Shop(Prices prices) {
    this.prices = prices;
  }

  @GetMapping("/cached")
  String cached(@RequestParam("items") int items) {
    return total(items, prices::cached);
  }

  @GetMapping("/fetched")
  String fetched(@RequestParam("items") int items) {
    return total(items, prices::fetched);
  }

  private static String total(int items, IntFunction<CompletableFuture<Integer>> price) {
    List<CompletableFuture<Integer>> calls =
        IntStream.rangeClosed(1, items).mapToObj(price).toList();
    CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new)).join();
    return calls.stream().mapToInt(CompletableFuture::join).sum() + "\n";
  }

  static class Prices {
    @Async
    CompletableFuture<Integer> cached(int item) {
      return CompletableFuture.completedFuture(item);
    }

    /** Blocks for 5 ms, as a call to another service would. */
    @Async
    CompletableFuture<Integer> fetched(int item) {
      try {
        Thread.sleep(5);
        return CompletableFuture.completedFuture(item);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return CompletableFuture.failedFuture(e);
      }
    }
  }
}
