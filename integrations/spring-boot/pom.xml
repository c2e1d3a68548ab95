<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.baton</groupId>
    <artifactId>baton-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>baton-spring-boot</artifactId>
  <description>A Spring Boot starter that runs Tomcat, @Async and @Scheduled on Baton</description>

  <properties>
    <module.name>dev.baton.spring</module.name>
    <!-- The tests spend their time starting Spring. -->
    <argLine>-XX:TieredStopAtLevel=1</argLine>
  </properties>

  <dependencies>
    <!-- First, so that its version of SLF4J wins. -->
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter</artifactId>
      <version>${spring-boot.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-tomcat</artifactId>
      <version>${spring-boot.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-micrometer</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
