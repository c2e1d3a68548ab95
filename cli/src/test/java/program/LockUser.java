package program;

import java.util.concurrent.locks.Lock;

/** Stands for a user's code, which a trace tells from Baton's by its package. */
public record LockUser(Lock lock) implements Runnable {
  @Override
  @SuppressWarnings("LockNotBeforeTry") // Nothing can throw in between.
  public void run() {
    lock.lock();
    lock.unlock();
  }
}
