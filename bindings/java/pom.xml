<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>veilfit</groupId>
  <artifactId>veilfit</artifactId>
  <version>0.1.0</version>
  <description>Train and use models on encrypted data between parties that do not trust each other</description>
  <licenses>
    <license><name>MIT</name></license>
    <license><name>Apache-2.0</name></license>
  </licenses>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- How cargo builds the native library, and where it leaves it. -->
    <cargo.arguments>--release</cargo.arguments>
    <cargo.output>${project.basedir}/../../target/release</cargo.output>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${cargo.output}</directory>
        <includes><include>libveilfit_jni.so</include><include>libveilfit_jni.dylib</include></includes>
        <targetPath>META-INF/native/${os.name}-${os.arch}</targetPath>
      </resource>
      <resource>
        <directory>../..</directory>
        <includes><include>LICENSE-*</include></includes>
        <targetPath>META-INF</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
        <executions>
          <execution>
            <id>cargo</id>
            <phase>generate-resources</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>cargo</executable>
              <workingDirectory>${project.basedir}/../..</workingDirectory>
              <commandlineArgs>build --quiet --locked --package veilfit-jni ${cargo.arguments}</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
        <!-- The other profile's library may be the newer file. -->
        <configuration><overwrite>true</overwrite></configuration>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <compilerArgs><arg>-Xlint:all</arg><arg>-Werror</arg></compilerArgs>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append"><arg>-Xdoclint:all,-missing</arg></compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <!-- Before the tests, which start JVMs on the jar. -->
        <executions><execution><id>default-jar</id><phase>process-classes</phase></execution></executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <argLine>-Xcheck:jni</argLine>
          <systemPropertyVariables>
            <jar>${project.build.directory}/${project.build.finalName}.jar</jar>
            <version>${project.version}</version>
            <junit.jupiter.execution.timeout.default>5m</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.1.4</version>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.11.3</version>
        <configuration><doclint>all,-missing</doclint></configuration>
      </plugin>
    </plugins>
  </build>
</project>
