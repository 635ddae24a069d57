<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.irlens</groupId>
    <artifactId>irlens</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>codegen-backends</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.irlens</groupId>
      <artifactId>passes</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
    </dependency>
  </dependencies>
</project>
