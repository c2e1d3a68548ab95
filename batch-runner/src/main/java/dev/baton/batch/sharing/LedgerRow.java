package dev.baton.batch.sharing;

import dev.baton.batch.placement.Holding;
import dev.baton.batch.placement.Share;
import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Holding} as bytes. A change to the layout needs a new name for the ledger's file. */
final class LedgerRow {
  static final int BYTES = 2048;

  /** In place of a scope: a row that no runner has. */
  static final long VACANT = 0;

  /** A runner that waits writes its row often. One that has not, as after Ctrl-Z, wants nothing. */
  private static final long WANT_LIFETIME_MILLIS = 2000;

  private LedgerRow() {}

  /** Throws {@link BufferOverflowException} beyond about 4,000 CPUs. */
  static void write(ByteBuffer row, long scope, Holding holding) {
    row.putLong(scope).putLong(System.currentTimeMillis());
    row.putLong(holding.process()).putLong(holding.group()).put((byte) (holding.insists() ? 1 : 0));
    write(row, holding.allowed());
    write(row, holding.pinned());
    write(row, holding.cpus());
    write(row, holding.memory());
    row.putInt(holding.memoryByNode().size());
    for (Map.Entry<Integer, Long> node : holding.memoryByNode().entrySet()) {
      row.putInt(node.getKey()).putLong(node.getValue());
    }
    row.putLong(holding.waitingSince());
  }

  /** Null if the row is damaged. */
  static @Nullable Holding read(ByteBuffer row) {
    try {
      row.getLong();
      boolean fresh = Math.abs(System.currentTimeMillis() - row.getLong()) < WANT_LIFETIME_MILLIS;
      return new Holding(
          row.getLong(),
          row.getLong(),
          row.get() != 0,
          cpus(row),
          cpus(row),
          share(row, fresh),
          share(row, fresh),
          nodes(row),
          row.getLong());
    } catch (BufferUnderflowException e) {
      return null;
    }
  }

  private static void write(ByteBuffer row, BitSet cpus) {
    byte[] bits = cpus.toByteArray();
    row.putChar((char) bits.length).put(bits);
  }

  private static BitSet cpus(ByteBuffer row) {
    byte[] bits = new byte[row.getChar()];
    row.get(bits);
    return BitSet.valueOf(bits);
  }

  private static void write(ByteBuffer row, Share share) {
    row.putLong(share.held()).putLong(share.wanted()).putLong(share.step());
  }

  private static Share share(ByteBuffer row, boolean fresh) {
    Share share = new Share(row.getLong(), row.getLong(), row.getLong());
    return fresh ? share : new Share(share.held(), 0, 0);
  }

  private static Map<Integer, Long> nodes(ByteBuffer row) {
    Map<Integer, Long> bytes = new HashMap<>();
    for (int left = row.getInt(); left > 0; left--) {
      bytes.put(row.getInt(), row.getLong());
    }
    return bytes;
  }
}
