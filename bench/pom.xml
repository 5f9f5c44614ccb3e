<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.silt</groupId>
    <artifactId>silt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>silt-bench</artifactId>
  <description>Workloads and peers; not shipped</description>

  <dependencies>
    <dependency>
      <groupId>dev.silt</groupId>
      <artifactId>silt-ingest</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.silt</groupId>
      <artifactId>silt-table</artifactId>
    </dependency>
  </dependencies>
</project>
