<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>command</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <baseDirectory>baton-${project.version}</baseDirectory>

  <files>
    <file>
      <source>src/main/archive/baton</source>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>../batch-runner/src/main/resources/dev/baton/batch/slurm/jvm.bash</source>
    </file>
    <file>
      <source>../LICENSE</source>
    </file>
  </files>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
    </dependencySet>
    <!-- JNA would otherwise unpack this at every start, into a folder that may be read-only. -->
    <dependencySet>
      <outputDirectory>native</outputDirectory>
      <includes>
        <include>net.java.dev.jna:jna-jpms</include>
      </includes>
      <unpack>true</unpack>
      <unpackOptions>
        <includes>
          <include>com/sun/jna/linux-aarch64/*</include>
          <include>com/sun/jna/linux-x86-64/*</include>
        </includes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
