package program;

import java.util.concurrent.BlockingQueue;

/** Stands for a user's code that waits for a pool's connection. */
public record ConnectionUser(BlockingQueue<String> pool) implements Runnable {
  @Override
  public void run() {
    try {
      pool.take();
    } catch (InterruptedException stop) {
      Thread.currentThread().interrupt();
    }
  }
}
