<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.baton</groupId>
    <artifactId>baton-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>baton-user-mode-scheduler</artifactId>
  <description>Virtual threads as contexts</description>

  <properties>
    <module.name>dev.baton.usermode</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-thread-scheduler</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>virtual-threads</id>
      <activation>
        <jdk>[21,)</jdk>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <!-- Small regions, so that the deep recursions are too deep to unmount. -->
              <argLine>--add-opens java.base/java.lang=ALL-UNNAMED --enable-native-access=ALL-UNNAMED -XX:+UseG1GC -XX:G1HeapRegionSize=1m</argLine>
            </configuration>
            <executions>
              <!-- The thread scheduler's own tests, on schedulers of this kind. -->
              <execution>
                <id>contract</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <testClassesDirectory>${project.basedir}/../thread-scheduler/target/test-classes</testClassesDirectory>
                  <additionalClasspathElements>
                    <element>${project.build.testOutputDirectory}</element>
                  </additionalClasspathElements>
                  <systemPropertyVariables>
                    <baton.test.factory>dev.baton.usermode.internal.UserModeFactory</baton.test.factory>
                  </systemPropertyVariables>
                  <failIfNoTests>true</failIfNoTests>
                  <includes>
                    <include>dev/baton/thread/TaskGroupTest</include>
                    <include>dev/baton/thread/CurrentSchedulerTest</include>
                    <include>dev/baton/thread/DispatchTest</include>
                    <include>dev/baton/thread/FairnessTest</include>
                    <include>dev/baton/thread/IdleTest</include>
                    <include>dev/baton/thread/SearchOrderTest</include>
                    <include>dev/baton/thread/StealOrderTest</include>
                    <include>dev/baton/thread/blocking/*Test</include>
                    <include>dev/baton/thread/diagnostics/*Test</include>
                    <include>dev/baton/thread/parallel/LoopWidthTest</include>
                    <include>dev/baton/thread/parallel/LoopScopeTest</include>
                    <include>dev/baton/thread/sharing/SharingTest</include>
                    <include>dev/baton/thread/tenants/*Test</include>
                    <include>dev/baton/thread/timer/EndingTest</include>
                    <include>dev/baton/thread/timer/MessageLoopTest</include>
                    <include>dev/baton/thread/timer/PeriodicTest</include>
                    <include>dev/baton/thread/timer/ScheduleTest</include>
                  </includes>
                  <!-- Tests tagged platform-contexts count on guests, or on contexts that are platform threads. -->
                  <excludedGroups>external,model-check,platform-contexts</excludedGroups>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
