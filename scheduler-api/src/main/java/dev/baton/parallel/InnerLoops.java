package dev.baton.parallel;

import dev.baton.ElementAction;
import dev.baton.IntAction;
import dev.baton.LongAction;
import dev.baton.Mapper;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The loops that call a program's function for each iteration of a chunk.
 *
 * <p>The compiler inlines a call only while it has seen one or two targets there, and a library's
 * loop sees every lambda in the program. So a body that is cheap and much used gets a {@link #copy}
 * of these loops, in which it is the only target.
 */
interface InnerLoops {
  InnerLoops SHARED = new InnerLoopCode();

  /** Loads {@link InnerLoopCode} again, as a hidden class that goes when its instance does. */
  static InnerLoops copy() {
    try (InputStream code = InnerLoops.class.getResourceAsStream("InnerLoopCode.class")) {
      if (code == null) {
        return SHARED;
      }
      Class<?> copy =
          MethodHandles.lookup().defineHiddenClass(code.readAllBytes(), true).lookupClass();
      return (InnerLoops) copy.getDeclaredConstructor().newInstance();
    } catch (IOException | ReflectiveOperationException | LinkageError unavailable) {
      return SHARED; // It gives the same results, only more slowly.
    }
  }

  void forEachIndex(Chunk chunk, IntAction body) throws Exception;

  void forEachInt(Chunk chunk, int from, int step, IntAction body) throws Exception;

  void forEachLong(Chunk chunk, long from, long step, LongAction body) throws Exception;

  <T extends @Nullable Object> void forEachElement(
      Chunk chunk, List<T> list, ElementAction<? super T> body) throws Exception;

  /** The first slot of the results is that of the index {@code base}. */
  <T extends @Nullable Object> void map(
      Chunk chunk, List<T> list, Mapper<? super T, ?> mapper, @Nullable Object[] results, int base)
      throws Exception;

  /** Returns whether an index passed. The chunk then stands at that one. */
  boolean findIndex(Chunk chunk, IntPredicate test);

  <T extends @Nullable Object> boolean findElement(
      Chunk chunk, List<T> list, Predicate<? super T> test);

  /** Adds the rest of a chunk's values to a partial result. */
  int foldInts(Chunk chunk, int partial, IntUnaryOperator mapper, IntBinaryOperator operator);

  long foldLongs(Chunk chunk, long partial, IntToLongFunction mapper, LongBinaryOperator operator);

  /** Like {@link #foldInts}, but stops at an index, where a block of a fixed grouping ends. */
  double foldDoubles(
      Chunk chunk,
      int end,
      double partial,
      IntToDoubleFunction mapper,
      DoubleBinaryOperator operator);

  <T extends @Nullable Object> T foldObjects(
      Chunk chunk, int end, T partial, IntFunction<? extends T> mapper, BinaryOperator<T> operator);

  <T extends @Nullable Object, A extends @Nullable Object> A accumulate(
      Chunk chunk, List<T> list, A container, BiConsumer<A, ? super T> accumulator);
}
