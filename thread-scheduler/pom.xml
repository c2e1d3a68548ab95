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

  <artifactId>baton-thread-scheduler</artifactId>
  <description>Contexts, the dispatch loop, sleeping and waking, timers</description>

  <properties>
    <module.name>dev.baton.thread</module.name>
    <!-- True runs the tests as on a system that is not Linux. -->
    <threads.portable>false</threads.portable>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-scheduler-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-resource-manager</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-schedule-groups</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <baton.portable>${threads.portable}</baton.portable>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
