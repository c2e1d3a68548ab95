package dev.baton.usermode.internal;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A concurrent set for a great many short-lived members. They fill blocks in order of arrival, and
 * only the blocks are hashed: a table of a million threads would miss the cache for each.
 */
final class BlockSet<T> {
  private static final int BLOCK_SIZE = 32;

  private final Set<Block<T>> blocks = ConcurrentHashMap.newKeySet();
  private final AtomicReference<Block<T>> filling = new AtomicReference<>(listNewBlock());

  /** Each place is used once, and the block is dropped when its last member leaves. */
  static final class Block<T> {
    private final AtomicReferenceArray<@Nullable T> places = new AtomicReferenceArray<>(BLOCK_SIZE);
    private final AtomicInteger taken = new AtomicInteger();
    private final AtomicInteger left = new AtomicInteger();

    private Stream<T> members() {
      return IntStream.range(0, BLOCK_SIZE).mapToObj(places::get).filter(Objects::nonNull);
    }

    private int size() {
      int gone = left.get(); // Read first, so that a race cannot make the size negative.
      return Math.min(taken.get(), BLOCK_SIZE) - gone;
    }
  }

  /** Adds a member, and returns the block to name when removing it. */
  Block<T> add(T member) {
    while (true) {
      Block<T> block = Objects.requireNonNull(filling.get());
      int index = block.taken.getAndIncrement();
      if (index < BLOCK_SIZE) {
        block.places.set(index, member);
        return block;
      }
      Block<T> fresh = listNewBlock();
      if (!filling.compareAndSet(block, fresh)) {
        blocks.remove(fresh);
      }
    }
  }

  /** A block is listed before it has a member, or a walk could miss that. */
  private Block<T> listNewBlock() {
    Block<T> block = new Block<>();
    blocks.add(block);
    return block;
  }

  /** Does nothing if the member has already been removed. */
  void remove(T member, Block<T> block) {
    for (int index = 0; index < BLOCK_SIZE; index++) {
      if (block.places.get(index) == member && block.places.compareAndSet(index, member, null)) {
        if (block.left.incrementAndGet() == BLOCK_SIZE) {
          blocks.remove(block);
        }
        return;
      }
    }
  }

  /** Has every member that is there from start to finish, and others perhaps. */
  Stream<T> stream() {
    return blocks.stream().flatMap(Block::members);
  }

  int size() {
    return blocks.stream().mapToInt(Block::size).sum();
  }
}
