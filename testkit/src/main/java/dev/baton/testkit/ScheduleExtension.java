package dev.baton.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.Scheduler;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;
import org.opentest4j.TestAbortedException;

/** Gives JUnit one invocation of a {@link ScheduleTest} for each seed. */
public final class ScheduleExtension implements TestTemplateInvocationContextProvider {
  /** For JUnit. */
  public ScheduleExtension() {}

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return AnnotationSupport.isAnnotated(context.getTestMethod(), ScheduleTest.class);
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    ScheduleTest test =
        AnnotationSupport.findAnnotation(context.getTestMethod(), ScheduleTest.class).orElseThrow();
    checkArgument(test.seeds() >= 1, "seeds is %s; allowed: 1 or more", test.seeds());
    AtomicBoolean failed = new AtomicBoolean();
    LongStream seeds =
        test.replay().length > 0 ? LongStream.of(test.replay()) : LongStream.range(0, test.seeds());
    return seeds.takeWhile(seed -> !failed.get()).mapToObj(seed -> new Seed(seed, test, failed));
  }

  private record Seed(long seed, ScheduleTest test, AtomicBoolean failed)
      implements TestTemplateInvocationContext {
    @Override
    public String getDisplayName(int index) {
      return "seed " + seed;
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      TestScheduler scheduler =
          new TestScheduler(seed, "@ScheduleTest(replay = " + TestScheduler.literal(seed) + ")");
      scheduler.setStepLimit(test.stepLimit());
      return List.of(new Run(scheduler, failed));
    }
  }

  private record Run(TestScheduler scheduler, AtomicBoolean failed)
      implements ParameterResolver, InvocationInterceptor, AfterEachCallback {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      Class<?> type = parameter.getParameter().getType();
      return type == TestScheduler.class || type == Scheduler.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return scheduler;
    }

    @Override
    public void interceptBeforeEachMethod(
        Invocation<@Nullable Void> invocation,
        ReflectiveInvocationContext<Method> method,
        ExtensionContext context)
        throws Throwable {
      runInside(invocation);
    }

    @Override
    public void interceptTestTemplateMethod(
        Invocation<@Nullable Void> invocation,
        ReflectiveInvocationContext<Method> method,
        ExtensionContext context)
        throws Throwable {
      runInside(invocation);
    }

    @Override
    public void interceptAfterEachMethod(
        Invocation<@Nullable Void> invocation,
        ReflectiveInvocationContext<Method> method,
        ExtensionContext context)
        throws Throwable {
      runInside(invocation);
    }

    private void runInside(Invocation<@Nullable Void> invocation) throws Throwable {
      if (scheduler.isShutdown()) {
        invocation.proceed(); // Clean-up still has to happen.
        return;
      }
      Throwable thrown = scheduler.attempt(invocation::proceed);
      if (thrown != null) {
        throw thrown instanceof TestAbortedException ? thrown : scheduler.failWith(thrown);
      }
    }

    @Override
    public void afterEach(ExtensionContext context) {
      try {
        scheduler.close();
      } catch (ScheduleFailure failure) {
        failed.set(true);
        throw failure;
      }
      if (context
          .getExecutionException()
          .filter(thrown -> !(thrown instanceof TestAbortedException))
          .isPresent()) {
        failed.set(true);
      }
    }
  }
}
