import org.jspecify.annotations.NullMarked;

/** A Spring Boot starter that runs Tomcat, {@code @Async} and {@code @Scheduled} on schedulers. */
@NullMarked
open module dev.baton.spring {
  requires dev.baton;
  requires dev.baton.micrometer;
  requires org.slf4j;
  requires spring.beans;
  requires spring.boot;
  requires spring.boot.autoconfigure;
  requires spring.context;
  requires spring.core;
  requires static org.apache.tomcat.embed.core;
  requires static org.jspecify;
  requires static spring.boot.tomcat;
  requires static spring.boot.web.server;
}
