<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.irlens</groupId>
    <artifactId>irlens</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>tests</artifactId>

  <properties>
    <irlens.dist>${project.basedir}/../lsp-server/target/irlens-${bundled.platform}/irlens</irlens.dist>
    <!-- The slowest corpus tests take every n-th file. -->
    <irlens.corpusStride>6</irlens.corpusStride>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.irlens</groupId>
      <artifactId>lsp-server</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <!-- These tests run the package, so they wait for it. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <environmentVariables>
            <LC_ALL>C.UTF-8</LC_ALL>
          </environmentVariables>
          <systemPropertyVariables>
            <irlens.dist>${irlens.dist}</irlens.dist>
            <irlens.corpusStride>${irlens.corpusStride}</irlens.corpusStride>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>benchmark</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>verify</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <classpathScope>test</classpathScope>
                  <commandlineArgs>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC "-Dirlens.root=${maven.multiModuleProjectDirectory}" -cp %classpath dev.irlens.tests.Benchmark ${benchmark}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
