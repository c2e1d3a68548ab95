package dev.baton.batch.journal;

/** Maps well-mixed hashes to positive numbers, in a fifth of a {@code HashMap}'s memory. */
final class LongIntMap {
  private long[] keys = new long[64];
  private int[] values = new int[64];
  private int size;

  /** The key's value, or 0. */
  int get(long key) {
    return values[indexOf(key)];
  }

  void put(long key, int value) {
    int index = indexOf(key);
    size += values[index] == 0 ? 1 : 0;
    keys[index] = key;
    values[index] = value;
    if (size > keys.length / 4 * 3) {
      grow();
    }
  }

  private int indexOf(long key) {
    int index = (int) key & (keys.length - 1);
    while (values[index] != 0 && keys[index] != key) {
      index = (index + 1) & (keys.length - 1);
    }
    return index;
  }

  private void grow() {
    long[] oldKeys = keys;
    int[] oldValues = values;
    keys = new long[2 * oldKeys.length];
    values = new int[2 * oldKeys.length];
    size = 0;
    for (int i = 0; i < oldKeys.length; i++) {
      if (oldValues[i] != 0) {
        put(oldKeys[i], oldValues[i]);
      }
    }
  }
}
