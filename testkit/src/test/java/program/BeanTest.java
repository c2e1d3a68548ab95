package program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.SchedulerMXBean;
import dev.baton.testkit.TestScheduler;
import java.lang.management.ManagementFactory;
import javax.management.JMX;
import org.junit.jupiter.api.Test;

/** The MXBean of a scheduler on an engine. */
class BeanTest {
  @Test
  void changesTheLimitsOfAGroupThatItLists() {
    TestScheduler.replay(
        0,
        test -> {
          Scheduler scheduler = Scheduler.current();
          ScheduleGroup acme = scheduler.createGroup("acme");
          SchedulerMXBean bean =
              JMX.newMXBeanProxy(
                  ManagementFactory.getPlatformMBeanServer(),
                  scheduler.registerMBean(),
                  SchedulerMXBean.class);
          assertThat(bean.getGroups()).extracting(SchedulerMXBean.Group::getName).contains("acme");
          bean.changeGroupLimits("acme", 4, 5);
          assertThat(acme.policy().maxInFlight()).isEqualTo(4);
          assertThat(acme.policy().maxQueued()).isEqualTo(5);
        });
  }
}
