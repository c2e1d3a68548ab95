package dev.baton.verification;

import static java.util.Comparator.comparing;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.kotlinx.lincheck.util.ExceptionResult;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee.GuaranteeBuilder;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee.MethodBuilder;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.Verifier;
import org.jetbrains.lincheck.jvm.agent.InstrumentationMode;
import org.jetbrains.lincheck.jvm.agent.LincheckInstrumentation;

/**
 * Runs Lincheck, which tries interleavings in order of how many thread switches they need. The
 * system property {@code baton.effort} multiplies how many it tries.
 */
public final class Explorer {
  private static final int EFFORT = Integer.getInteger("baton.effort", 1);

  /**
   * Switching threads inside these would only multiply equivalent interleavings. And since Lincheck
   * stops the clock, a spin would never end.
   */
  private static final List<String> SHARE_NOTHING =
      List.of(
          "dev.baton.fork.WaiterFrames",
          "dev.baton.internal.Spin",
          "dev.baton.internal.StackHeadroom",
          "dev.baton.internal.WideFrame",
          "dev.baton.policy.",
          "dev.baton.resource.kernel.",
          "dev.baton.resource.allocation.");

  /** The JDK's collections count as single steps. */
  private static final List<String> TRUSTED =
      List.of(
          "java.lang.ThreadLocal",
          "java.util.ArrayList",
          "java.util.Hash",
          "java.util.LinkedHash",
          "java.util.concurrent.Concurrent");

  static {
    // Lincheck instruments every class anew for each check, which takes longer than a quick check
    // does. Instrumenting once would slow down any ordinary test that shared the JVM.
    if (Boolean.getBoolean("baton.modelChecksOnly")) {
      LincheckInstrumentation.INSTANCE.attachJavaAgentStatically(ByteBuddyAgent.install());
      LincheckInstrumentation.INSTANCE.install(InstrumentationMode.MODEL_CHECKING);
    }
  }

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
   *
   * @param provenElsewhere prefixes of classes, or {@code class#method}, to run as single steps
   */
  public static void checkRace(
      Class<? extends Race> race, int interleavings, String... provenElsewhere) {
    List<List<Actor>> threads =
        rolesOf(race).stream()
            .map(
                method ->
                    List.of(step(race, "enter"), new Actor(method, List.of()), step(race, "leave")))
            .toList();
    if (threads.isEmpty()) {
      throw new IllegalArgumentException(race + " has no public role");
    }
    ModelCheckingOptions options = options();
    for (String name : Stream.concat(TRUSTED.stream(), Stream.of(provenElsewhere)).toList()) {
      options.addGuarantee(methodsOf(name).treatAsAtomic());
    }
    options
        .addCustomScenario(new ExecutionScenario(List.of(), threads, List.of(), null))
        .iterations(0)
        .invocationsPerIteration(interleavings * EFFORT)
        .verifier(NothingThrown.class)
        .check(race);
  }

  public static List<Method> rolesOf(Class<? extends Race> race) {
    return Arrays.stream(race.getMethods())
        .filter(method -> method.isAnnotationPresent(Role.class))
        .sorted(comparing(Method::getName))
        .toList();
  }

  private static Actor step(Class<? extends Race> race, String name) {
    try {
      return new Actor(race.getMethod(name), List.of());
    } catch (NoSuchMethodException impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** Asserts inside a race, where Lincheck would explore every step of an assertion library. */
  public static void require(boolean holds, String expectation) {
    if (!holds) {
      throw new AssertionError("expected: " + expectation);
    }
  }

  private static ModelCheckingOptions options() {
    ModelCheckingOptions options = new ModelCheckingOptions().minimizeFailedScenario(false);
    for (String name : SHARE_NOTHING) {
      options.addGuarantee(methodsOf(name).ignore());
    }
    return options;
  }

  private static GuaranteeBuilder methodsOf(String name) {
    String[] parts = name.split("#", 2);
    MethodBuilder classes = forClasses((String className) -> className.startsWith(parts[0]));
    return parts.length == 1 ? classes.allMethods() : classes.methods(parts[1]);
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
