<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.silt</groupId>
    <artifactId>silt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>silt-cdc-apply</artifactId>
  <description>Changes into commits</description>

  <properties>
    <silt.testProcesses>2</silt.testProcesses>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.silt</groupId>
      <artifactId>silt-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.silt</groupId>
      <artifactId>silt-spec</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.silt</groupId>
      <artifactId>silt-scd</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.silt</groupId>
      <artifactId>silt-table</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.silt</groupId>
      <artifactId>silt-scd</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.silt</groupId>
      <artifactId>silt-table</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
