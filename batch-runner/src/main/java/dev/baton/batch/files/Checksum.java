package dev.baton.batch.files;

import dev.baton.batch.system.Bytes;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Two CRCs with different polynomials, as 64 bits. Processors compute them faster than disks
 * deliver. They guard against accidents, not against someone who forges a file.
 */
public final class Checksum {
  private final CRC32 high = new CRC32();
  private final CRC32C low = new CRC32C();

  public void add(byte[] bytes, int length) {
    high.update(bytes, 0, length);
    low.update(bytes, 0, length);
  }

  /** Adds one entry of a folder. */
  void add(String name, long one, long other) {
    byte[] bytes = Bytes.encode(name + "\0" + one + " " + other + "\0");
    add(bytes, bytes.length);
  }

  public long value() {
    return high.getValue() << 32 | low.getValue();
  }
}
