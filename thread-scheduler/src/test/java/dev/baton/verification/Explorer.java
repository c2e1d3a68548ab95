package dev.baton.verification;

import static java.util.Comparator.comparing;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.kotlinx.lincheck.util.ExceptionResult;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.Verifier;

/**
 * Runs Lincheck, which tries interleavings in order of how many thread switches they need. The
 * system property {@code baton.effort} multiplies how many it tries.
 */
public final class Explorer {
  private static final int EFFORT = Integer.getInteger("baton.effort", 1);

  private Explorer() {}

  /**
   * Checks that random mixes of a class's {@code @Operation} methods behave as if each took effect
   * at one instant, and that none ever waits for another thread.
   */
  public static void checkStructure(Class<?> operations, int mixes) {
    options()
        .threads(EFFORT == 1 ? 2 : 3)
        .actorsBefore(2)
        .actorsPerThread(EFFORT == 1 ? 3 : 2)
        .actorsAfter(4)
        .iterations(mixes * Math.min(EFFORT, 5))
        .invocationsPerIteration(200 * Math.max(1, EFFORT / 5))
        .checkObstructionFreedom(true)
        .check(operations);
  }

  /**
   * Races a class's {@link Role} methods, a thread each, and then calls its {@code @Validate}
   * method. Fails if any of them throws or hangs.
   */
  public static void checkRace(Class<?> race, int interleavings) {
    List<List<Actor>> threads =
        Arrays.stream(race.getMethods())
            .filter(method -> method.isAnnotationPresent(Role.class))
            .sorted(comparing(Method::getName))
            .map(method -> List.of(new Actor(method, List.of())))
            .toList();
    if (threads.size() < 2) {
      throw new IllegalArgumentException(race + " needs at least two public roles");
    }
    options()
        .addCustomScenario(new ExecutionScenario(List.of(), threads, List.of(), null))
        .iterations(0)
        .invocationsPerIteration(interleavings * EFFORT)
        .verifier(NothingThrown.class)
        .check(race);
  }

  /** Asserts inside a race, where Lincheck would explore every step of an assertion library. */
  public static void require(boolean holds, String expectation) {
    if (!holds) {
      throw new AssertionError("expected: " + expectation);
    }
  }

  private static ModelCheckingOptions options() {
    return new ModelCheckingOptions()
        .minimizeFailedScenario(false)
        .addGuarantee(forClasses(Explorer::sharesNothing).allMethods().ignore());
  }

  /** Switching threads inside these classes would only multiply equivalent interleavings. */
  private static boolean sharesNothing(String className) {
    return Stream.of("dev.baton.groups.fifo.Backoff", "dev.baton.resource.allocation.")
        .anyMatch(className::startsWith);
  }

  /** Lincheck creates its verifier by reflection. */
  public static final class NothingThrown implements Verifier {
    public NothingThrown(Class<?> unusedSpecification) {}

    @Override
    public boolean verifyResults(ExecutionScenario scenario, ExecutionResult results) {
      return results.getParallelResultsWithClock().stream()
          .flatMap(List::stream)
          .noneMatch(result -> result.getResult() instanceof ExceptionResult);
    }
  }
}
