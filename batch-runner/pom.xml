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

  <artifactId>baton-batch-runner</artifactId>
  <description>Job graphs, placement, child processes, the journal and Slurm</description>

  <properties>
    <module.name>dev.baton.batch</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-thread-scheduler</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna-jpms</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <version>1.14.1</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.20.0</version>
    </dependency>
    <dependency>
      <groupId>org.tomlj</groupId>
      <artifactId>tomlj</artifactId>
      <version>2.2.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The runner respects these, so a developer's own would change what the tests see. -->
          <excludedEnvironmentVariables>OMP_NUM_THREADS,MKL_NUM_THREADS,GOMAXPROCS,SLURM_JOB_ID,SLURM_CPUS_ON_NODE</excludedEnvironmentVariables>
          <!-- And the developer's own runners would take CPUs from the tests'. -->
          <environmentVariables>
            <BATON_RUNTIME_DIR>${project.build.directory}</BATON_RUNTIME_DIR>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
