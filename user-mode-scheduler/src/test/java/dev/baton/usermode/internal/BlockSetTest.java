package dev.baton.usermode.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BlockSetTest {
  private final BlockSet<Integer> set = new BlockSet<>();

  @Test
  void holdsExactlyThoseThatWereAddedAndNotRemoved() {
    List<Integer> all = IntStream.range(0, 100_000).boxed().toList();
    all.parallelStream()
        .forEach(
            member -> {
              BlockSet.Block<Integer> block = set.add(member);
              if (member % 100 != 0) {
                set.remove(member, block);
                set.remove(member, block);
              }
            });
    assertThat(set.stream().sorted().toList())
        .isEqualTo(all.stream().filter(member -> member % 100 == 0).toList());
    assertThat(set.size()).isEqualTo(1_000);
  }

  @Test
  void dropsABlockOnceAllItsMembersHaveLeft() {
    WeakReference<Object> first = new WeakReference<>(addAndRemove(0));
    IntStream.range(1, 1_000).forEach(this::addAndRemove);
    System.gc();
    assertThat(first.get()).isNull();
  }

  private Object addAndRemove(Integer member) {
    BlockSet.Block<Integer> block = set.add(member);
    set.remove(member, block);
    return block;
  }
}
