package dev.baton.locks;

import dev.baton.verification.Explorer;
import dev.baton.verification.ModelCheck;
import dev.baton.verification.Race;
import dev.baton.verification.Role;
import dev.baton.verification.Signal;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

/** A lock's holders pass from its word to its queue, and back, while others take and release it. */
@ModelCheck
@SuppressWarnings("LockNotBeforeTry") // A failed check ends the race, lock and all.
class LockModelTest {
  public abstract static class Contest extends Race {
    private static final int WRITER = 100;

    private final LockQueue queue = new LockQueue();
    private final AtomicInteger inside = new AtomicInteger();
    final Lock readLock = new QueuedLock(queue, /* shared= */ true);
    final Lock writeLock = new QueuedLock(queue, /* shared= */ false);

    final void read() {
      readLock.lock();
      Explorer.require(inside.getAndIncrement() < WRITER, "a reader meets no writer");
      inside.decrementAndGet();
      readLock.unlock();
    }

    final void write() {
      writeLock.lock();
      writeAndUnlock();
    }

    final void writeAndUnlock() {
      Explorer.require(inside.getAndAdd(WRITER) == 0, "a writer is alone");
      inside.addAndGet(-WRITER);
      writeLock.unlock();
    }

    @Validate
    public void endsFreeAndOpen() {
      Explorer.require(queue.holders().isEmpty(), "nobody holds the lock");
      Explorer.require(!queue.word.isClosed(), "the word is open again");
    }
  }

  @Test
  void writerAgainstWriter() {
    Explorer.checkRace(WriterAgainstWriter.class, 300);
  }

  public static class WriterAgainstWriter extends Contest {
    @Role
    public void first() {
      write();
      write();
    }

    @Role
    public void second() {
      write();
    }
  }

  @Test
  void readersAgainstWriter() {
    Explorer.checkRace(ReadersAgainstWriter.class, 300);
  }

  public static class ReadersAgainstWriter extends Contest {
    @Role
    public void firstReader() {
      read();
    }

    @Role
    public void secondReader() {
      read();
    }

    @Role
    public void writer() {
      write();
    }
  }

  @Test
  void refusalAgainstReopening() {
    Explorer.checkRace(RefusalAgainstReopening.class, 300);
  }

  /** A refused claim may be withdrawn only after the word has been opened and taken again. */
  public static class RefusalAgainstReopening extends Contest {
    private final Signal held = new Signal();
    private final Signal trying = new Signal();
    private final Signal tried = new Signal();

    @Role
    public void holder() {
      writeLock.lock();
      held.give();
      trying.take();
      writeAndUnlock();
      writeLock.lock();
      tried.take();
      writeAndUnlock();
    }

    @Role
    public void passerBy() {
      held.take();
      trying.give();
      if (writeLock.tryLock()) {
        writeAndUnlock();
      }
      tried.give();
    }
  }
}
