package dev.baton.batch.sharing;

import dev.baton.batch.placement.Holding;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.system.Host;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A runner's row in the file where one user's runners on a host say what they hold. A row counts
 * while its runner has a lock for it, which the kernel drops when the runner dies. One more lock
 * lets a runner read the others' rows and write its own in one step.
 *
 * <p>The runners of a JVM share one descriptor and never close it: that would drop all their locks.
 */
public final class Ledger implements AutoCloseable {
  /** The byte that is locked for a step. Row N's is N + 1. */
  private static final long STEP_LOCK = 0;

  /** A runner that is stopped in the middle of a step holds up the others once, for this long. */
  private static final long PATIENCE_NANOS = 1_000_000_000;

  private static final long PAUSE_NANOS = 50_000;
  private static final long LIFE_CHECK_NANOS = 10_000_000;

  /** Its lock guards the fields of every instance too. */
  private static final Map<Path, RandomAccessFile> FILES = new HashMap<>();

  private final RandomAccessFile file;
  private final long scope;
  private final FileLock life;
  private final ByteBuffer own = ByteBuffer.allocate(LedgerRow.BYTES);
  private ByteBuffer rows = ByteBuffer.allocate(0);
  private long nextLifeCheck = System.nanoTime();
  private boolean outOfPatience;

  private Ledger(RandomAccessFile file, long scope, FileLock life) {
    this.file = file;
    this.scope = scope == LedgerRow.VACANT ? 1 : scope;
    this.life = life;
  }

  /** Takes a row. Only runners with the same scope see each other. */
  public static Ledger join(long scope) throws IOException {
    return join(PrivateFolder.find(), scope);
  }

  static Ledger join(Path folder, long scope) throws IOException {
    // A host may share the folder with others.
    String boot = Host.read("/proc/sys/kernel/random/boot_id").strip();
    Path path = folder.resolve("runners-1-" + boot);
    synchronized (FILES) {
      RandomAccessFile file = FILES.get(path);
      if (file == null) {
        file = FileNames.open(path);
        FILES.put(path, file);
      }
      FileLock life = null;
      for (long position = STEP_LOCK + 1; life == null; position++) {
        life = tryLock(file, position);
      }
      Ledger ledger = new Ledger(file, scope, life);
      try {
        ledger.vacate(ledger.row());
      } catch (IOException e) {
        life.release();
        throw e;
      }
      return ledger;
    }
  }

  /** Gives {@code decide} the holdings of the other runners, and tells them its answer. */
  public void update(Function<List<Holding>, Holding> decide) throws IOException {
    synchronized (FILES) {
      FileLock step = lockStep();
      try {
        LedgerRow.write(own.clear(), scope, decide.apply(peers()));
        file.seek(row() * LedgerRow.BYTES);
        file.write(own.array());
      } catch (BufferOverflowException e) {
        throw new IOException("the machine is too large", e);
      } finally {
        if (step != null) {
          step.release();
        }
      }
    }
  }

  private @Nullable FileLock lockStep() throws IOException {
    long start = System.nanoTime();
    FileLock step = tryLock(file, STEP_LOCK);
    while (step == null && !outOfPatience && System.nanoTime() - start < PATIENCE_NANOS) {
      LockSupport.parkNanos(PAUSE_NANOS);
      step = tryLock(file, STEP_LOCK);
    }
    outOfPatience = step == null;
    return step;
  }

  private List<Holding> peers() throws IOException {
    int count = (int) (file.length() / LedgerRow.BYTES);
    if (count <= 1 && row() == 0) {
      return List.of();
    } else if (rows.capacity() != count * LedgerRow.BYTES) {
      rows = ByteBuffer.allocate(count * LedgerRow.BYTES);
    }
    file.seek(0);
    file.readFully(rows.array());
    boolean checksLives = System.nanoTime() - nextLifeCheck >= 0;
    nextLifeCheck = checksLives ? System.nanoTime() + LIFE_CHECK_NANOS : nextLifeCheck;
    List<Holding> peers = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      if (row != row()
          && rows.getLong(row * LedgerRow.BYTES) == scope
          && (!checksLives || isAlive(row))) {
        Holding peer = LedgerRow.read(rows.slice(row * LedgerRow.BYTES, LedgerRow.BYTES));
        if (peer != null) {
          peers.add(peer);
        }
      }
    }
    return peers;
  }

  /** Also clears the row of a runner that has died. */
  private boolean isAlive(int row) throws IOException {
    try (FileLock orphaned = tryLock(file, row + 1L)) {
      if (orphaned != null) {
        vacate(row);
      }
      return orphaned == null;
    }
  }

  private long row() {
    return life.position() - 1;
  }

  private void vacate(long row) throws IOException {
    file.seek(row * LedgerRow.BYTES);
    file.write(new byte[LedgerRow.BYTES]);
  }

  private static @Nullable FileLock tryLock(RandomAccessFile file, long position)
      throws IOException {
    try {
      return file.getChannel().tryLock(position, 1, false);
    } catch (OverlappingFileLockException heldInThisJvm) {
      return null;
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (FILES) {
      try (life) {
        vacate(row());
      }
    }
  }
}
