package dev.baton.spring;

import dev.baton.Scheduler;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Makes a bean of each scheduler that the settings name, with that name as its qualifier. */
final class SchedulerBeans implements ImportBeanDefinitionRegistrar {
  private final Environment environment;
  private final BeanFactory beans;

  SchedulerBeans(Environment environment, BeanFactory beans) {
    this.environment = environment;
    this.beans = beans;
  }

  @Override
  public void registerBeanDefinitions(
      AnnotationMetadata importer, BeanDefinitionRegistry registry) {
    for (String name : new Policies(environment).names()) {
      RootBeanDefinition bean =
          new RootBeanDefinition(
              Scheduler.class, () -> beans.getBean(ApplicationSchedulers.class).get(name));
      bean.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
      // Or each would be taken for the application's own executor, wherever one is wanted.
      bean.setDefaultCandidate(false);
      // Spring would call close(), which waits without a limit.
      bean.setDestroyMethodName("");
      registry.registerBeanDefinition("baton.schedulers." + name, bean);
    }
  }
}
