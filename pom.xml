<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.baton</groupId>
  <artifactId>baton-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>A task scheduler runtime for the JVM</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>policies</module>
    <module>scheduler-api</module>
    <module>resource-manager</module>
    <module>schedule-groups</module>
    <module>thread-scheduler</module>
    <module>user-mode-scheduler</module>
    <module>testkit</module>
    <module>batch-runner</module>
    <module>cli</module>
    <module>benchmarks</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <lint.strict>true</lint.strict>
    <unpublished>false</unpublished>
    <maven.deploy.skip>${unpublished}</maven.deploy.skip>
    <jmh.version>1.37</jmh.version>
    <junit.version>6.1.3</junit.version>
    <spring-boot.version>4.2.0</spring-boot.version>
    <!-- Tests that need more than a JDK, or minutes. CI selects them with -Dgroups. -->
    <excludedGroups>external,model-check</excludedGroups>
    <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-sources/.*</errorprone>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.baton</groupId>
        <artifactId>baton-policies</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.baton</groupId>
        <artifactId>baton-scheduler-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.baton</groupId>
        <artifactId>baton-resource-manager</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.baton</groupId>
        <artifactId>baton-schedule-groups</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.baton</groupId>
        <artifactId>baton-thread-scheduler</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.baton</groupId>
        <artifactId>baton-user-mode-scheduler</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.baton</groupId>
        <artifactId>baton-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.baton</groupId>
        <artifactId>baton-batch-runner</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>com.github.oshi</groupId>
        <artifactId>oshi-core</artifactId>
        <version>7.5.0</version>
      </dependency>
      <dependency>
        <groupId>net.java.dev.jna</groupId>
        <artifactId>jna-jpms</artifactId>
        <version>5.19.1</version>
      </dependency>
      <dependency>
        <groupId>com.google.guava</groupId>
        <artifactId>guava</artifactId>
        <version>33.8.0-jre</version>
      </dependency>
      <dependency>
        <groupId>info.picocli</groupId>
        <artifactId>picocli</artifactId>
        <version>4.7.7</version>
      </dependency>
      <dependency>
        <groupId>org.openjdk.jmh</groupId>
        <artifactId>jmh-core</artifactId>
        <version>${jmh.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jetbrains.lincheck</groupId>
        <artifactId>lincheck</artifactId>
        <version>3.7</version>
      </dependency>
      <dependency>
        <groupId>io.micrometer</groupId>
        <artifactId>micrometer-core</artifactId>
        <version>1.15.4</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>${junit.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.0</version>
        <configuration>
          <compilerArgs>
            <!-- Linking an invokedynamic concatenation costs a cold JVM tens of milliseconds. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
          <!-- Tests compile on the class path, where they can reach any module's internals. -->
          <useModulePath>false</useModulePath>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.3</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <properties>
            <!-- Every test has a timeout, which holds even if the test ignores interrupts. -->
            <configurationParameters>
              junit.jupiter.execution.timeout.default = 60 s
              junit.jupiter.execution.timeout.thread.mode.default = SEPARATE_THREAD
              junit.jupiter.execution.timeout.threaddump.enabled = true
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <!-- Sources and Javadoc are made in the install phase, so that verify does not wait for them.
           The next three plugins run there in this order. -->
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.4.0</version>
        <configuration>
          <skipSource>${unpublished}</skipSource>
        </configuration>
        <executions>
          <execution>
            <phase>install</phase>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <configuration>
          <skip>${unpublished}</skip>
          <quiet>true</quiet>
          <doclint>all,-missing</doclint>
          <failOnWarnings>true</failOnWarnings>
          <detectOfflineLinks>false</detectOfflineLinks>
          <!-- Given the module and no classes, javadoc takes the packages exported to everyone. -->
          <sourceFileIncludes>
            <include>module-info.java</include>
          </sourceFileIncludes>
          <additionalOptions>--module ${module.name}</additionalOptions>
          <additionalJOptions>
            <option>-J-XX:TieredStopAtLevel=1</option>
            <option>-J-XX:+UseSerialGC</option>
          </additionalJOptions>
        </configuration>
        <executions>
          <execution>
            <phase>install</phase>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.1.4</version>
        <configuration>
          <skip>${unpublished}</skip>
        </configuration>
        <executions>
          <execution>
            <!-- It would run before the two above. -->
            <id>default-install</id>
            <phase>none</phase>
          </execution>
          <execution>
            <id>install-all</id>
            <goals>
              <goal>install</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.9.0</version>
        <configuration>
          <java>
            <includes>
              <include>src/*/java/**/*.java</include>
              <include>examples/**/*.java</include>
            </includes>
            <googleJavaFormat>
              <version>1.28.0</version>
            </googleJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Other libraries on Baton. Left out by default, because they are large. -->
    <profile>
      <id>clients</id>
      <modules>
        <module>integrations/micrometer</module>
        <module>integrations/spring-boot</module>
        <module>clients</module>
      </modules>
    </profile>

    <!-- Micrometer and Spring Boot, likewise. -->
    <profile>
      <id>integrations</id>
      <modules>
        <module>integrations/micrometer</module>
        <module>integrations/spring-boot</module>
      </modules>
    </profile>

    <!-- Error Prone on all code and NullAway on the source; any warning fails the build. -->
    <profile>
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>${lint.strict}</failOnWarning>
              <showWarnings>true</showWarnings>
              <compilerArgs combine.children="append">
                <arg>-Xlint:rawtypes,unchecked,deprecation,-module</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:CustomInitializerAnnotations=org.openjdk.jmh.annotations.Setup -XepOpt:NullAway:ExcludedFieldAnnotations=org.openjdk.jmh.annotations.Param,picocli.CommandLine.Spec,picocli.CommandLine.Mixin</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF -Xep:DefaultPackage:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
