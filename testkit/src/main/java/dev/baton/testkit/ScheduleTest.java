package dev.baton.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a JUnit Jupiter test under many seeds, and stops at the first that fails.
 *
 * <p>Each seed has a new {@link TestScheduler}. The test and its {@code BeforeEach} and {@code
 * AfterEach} methods run inside that, and may take it as a parameter. The class's constructor and
 * field initializers run outside it.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(ScheduleExtension.class)
public @interface ScheduleTest {
  /** How many seeds to try, from 0 up. */
  int seeds() default 100;

  /** The seeds to run instead of those. */
  long[] replay() default {};

  /** How many steps each schedule may take. */
  long stepLimit() default Simulation.DEFAULT_STEP_LIMIT;
}
