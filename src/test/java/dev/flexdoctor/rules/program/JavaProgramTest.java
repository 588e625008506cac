package dev.flexdoctor.rules.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.flexdoctor.evidence.image.ImageEvidence;
import dev.flexdoctor.evidence.image.Version;
import dev.flexdoctor.testing.FakeCloud;
import dev.flexdoctor.testing.FakeImage;
import dev.flexdoctor.testing.Judged;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each program is judged twice, as source and as bytecode, with the same result. */
class JavaProgramTest {
  private static final String OPTIONS =
      "Options options = PipelineOptionsFactory.fromArgs(args).as(Options.class);\n";
  private static final String CREATE = "Pipeline p = Pipeline.create(options);\n";
  private static final String START = OPTIONS + CREATE;
  private static final String WAITS = "result-used-at-launch PROVEN";
  private static final String MAY_WAIT = "result-used-at-launch SUSPECTED";
  private static final String LOST = "pipeline-options-overridden PROVEN";
  private static final String UNLOADABLE = "java-classpath-error PROVEN";
  private static final String CLASSPATH = "FLEX_TEMPLATE_JAVA_CLASSPATH";

  @TempDir static Path beam;
  @TempDir Path source;
  @TempDir Path classes;
  @RegisterExtension final FakeCloud cloud = new FakeCloud();

  @BeforeAll
  static void standInForBeam() throws IOException {
    Map<String, String> types =
        Map.of(
            "sdk.Pipeline",
            "interface Pipeline { static Pipeline create(Object o) { return null; }"
                + " PipelineResult run(); }",
            "sdk.PipelineResult",
            "interface PipelineResult { void waitUntilFinish(); Object getState(); }",
            "sdk.PipelineOptionsFactory",
            "interface PipelineOptionsFactory { static Options fromArgs(String... a) { return"
                + " null; } static Options create() { return null; } }",
            "sdk.Options",
            "interface Options { <T> T as(Class<T> c); String getTemplateLocation(); String"
                + " getProject(); void setProject(String p); void setRunner(Class<?> c); }",
            "sdk.DirectRunner",
            "class DirectRunner {}",
            "runners.dataflow.DataflowRunner",
            "class DataflowRunner {}");
    List<String> arguments = new ArrayList<>(List.of("-d", beam.toString()));
    for (Map.Entry<String, String> type : types.entrySet()) {
      int dot = type.getKey().lastIndexOf('.');
      arguments.add(
          Files.writeString(
                  beam.resolve(type.getKey().substring(dot + 1) + ".java"),
                  "package org.apache.beam."
                      + type.getKey().substring(0, dot)
                      + "; public "
                      + type.getValue())
              .toString());
    }
    javac(arguments.toArray(String[]::new));
  }

  static Stream<Arguments> programs() {
    return Stream.of(
        argumentSet("run", START + "p.run();", ""),
        argumentSet(
            "comment and string",
            START
                + "p.run(); // p.run().waitUntilFinish();\n"
                + "System.out.println(\"waitUntilFinish()\");",
            ""),
        argumentSet(
            "guarded wait",
            START
                + "var r = p.run(); if (options.getTemplateLocation() == null)"
                + " r.waitUntilFinish();",
            ""),
        argumentSet(
            "early return",
            START
                + "var r = p.run(); if (options.getTemplateLocation() != null) return;"
                + " r.waitUntilFinish();",
            ""),
        argumentSet(
            "early exit",
            START
                + "var r = p.run(); if (options.getTemplateLocation() != null) System.exit(0);"
                + " r.waitUntilFinish();",
            ""),
        argumentSet(
            "caught wait",
            START + "try { p.run().waitUntilFinish(); } catch (UnsupportedOperationException e) {}",
            ""),
        argumentSet("another getState", START + "p.run(); Thread.currentThread().getState();", ""),
        argumentSet(
            "project if null",
            OPTIONS + "if (options.getProject() == null) options.setProject(\"p\");" + CREATE,
            ""),
        argumentSet(
            "Dataflow's runner",
            OPTIONS
                + "options.setRunner(org.apache.beam.runners.dataflow.DataflowRunner.class);"
                + CREATE,
            ""),
        argumentSet("wait", START + "p.run().waitUntilFinish();", WAITS),
        argumentSet(
            "wait after a usage check",
            "if (args.length == 0) System.exit(1);"
                + START
                + "PipelineResult r = p.run(); r.waitUntilFinish();",
            WAITS),
        argumentSet("state", START + "p.run().getState();", WAITS),
        argumentSet(
            "wait in its own method",
            START + "finish(p); } static void finish(Pipeline p) { p.run().waitUntilFinish();",
            WAITS),
        argumentSet(
            "wait in another class",
            START
                + "Util.finish(p); } } class Util { static void finish(Pipeline p) {"
                + " p.run().waitUntilFinish();",
            MAY_WAIT),
        argumentSet(
            "wait behind a flag",
            START + "var r = p.run(); if (args.length > 9) r.waitUntilFinish();",
            MAY_WAIT),
        argumentSet(
            "wait in a lambda", START + "Runnable r = () -> p.run().waitUntilFinish();", MAY_WAIT),
        argumentSet(
            "two pipelines",
            START + "p.run(); Pipeline.create(null).run().waitUntilFinish();",
            MAY_WAIT),
        argumentSet(
            "arguments ignored",
            "Options options = PipelineOptionsFactory.create();"
                + CREATE
                + "p.run().waitUntilFinish();",
            LOST),
        argumentSet(
            "direct runner", OPTIONS + "options.setRunner(DirectRunner.class);" + CREATE, LOST),
        argumentSet(
            "fixed project",
            OPTIONS + "options.setProject(\"p\");" + CREATE,
            "pipeline-options-overridden SUSPECTED"));
  }

  @ParameterizedTest
  @MethodSource("programs")
  void followsMain(String body, String faults) throws IOException {
    FakeImage image =
        FakeImage.java()
            .file("/template/app.jar", compile(body))
            .file("/template/beam.jar", jarOf(beam));

    assertThat(Judged.ofSource(cloud, source).faults()).as("source").isEqualTo(faults);
    assertThat(Judged.of(cloud, image).faults()).as("bytecode").isEqualTo(faults);
  }

  static Stream<Arguments> images() {
    byte[] pointer =
        FakeImage.jar(
            Map.of("META-INF/MANIFEST.MF", "Class-Path: ../template/app.jar\n".getBytes(UTF_8)));
    return Stream.of(
        argumentSet(
            "missing entry first", FakeImage.java().env(CLASSPATH, "/nothing/*:app.jar"), ""),
        argumentSet(
            "manifest's class path",
            FakeImage.java().file("/lib/a.jar", pointer).env(CLASSPATH, "/lib/a.jar"),
            ""),
        argumentSet("damaged jar", FakeImage.java().file("/template/app.jar", "not a zip"), ""),
        argumentSet(
            "mistyped class",
            FakeImage.java().env("FLEX_TEMPLATE_JAVA_MAIN_CLASS", "com.example.ETL"),
            UNLOADABLE),
        argumentSet(
            "command spec with nothing on its class path",
            FakeImage.java()
                .env(CLASSPATH, null)
                .env("DATAFLOW_JAVA_COMMAND_SPEC", "/spec.json")
                .file("/spec.json", "{\"classPath\": \"/nothing/*\"}"),
            UNLOADABLE),
        argumentSet(
            "folder without a star", FakeImage.java().env(CLASSPATH, "/template"), UNLOADABLE),
        argumentSet(
            "source file",
            FakeImage.java().file("/template/Etl.java", "").env(CLASSPATH, "/template/Etl.java"),
            UNLOADABLE));
  }

  @ParameterizedTest
  @MethodSource("images")
  void findsTheMainClass(FakeImage image, String faults) {
    assertThat(Judged.of(cloud, image).faults()).isEqualTo(faults);
  }

  @ParameterizedTest
  @CsvSource({
    "11.0.2, java-classpath-error PROVEN",
    "1.8.0_392, java-classpath-error PROVEN",
    "21.0.1, ''"
  })
  void comparesTheClassesWithTheJavaThatIsInstalled(String version, String faults)
      throws IOException {
    FakeImage image =
        FakeImage.java()
            .file("/template/app.jar", compile(""))
            .env("JAVA_VERSION", "jdk-11.0.2+9")
            .file("/opt/jdk/bin/java", "")
            .file("/opt/jdk/release", "JAVA_VERSION=\"" + version + "\"\n")
            .symlink("/usr/bin/java", "/opt/jdk/bin/java");

    assertThat(Judged.of(cloud, image).faults()).isEqualTo(faults);
  }

  @Test
  void warnsOfAJarWithoutBeam() throws IOException {
    assertThat(
            Judged.of(cloud, FakeImage.java().file("/template/app.jar", compile(START))).faults())
        .isEqualTo("java-classpath-error SUSPECTED");
  }

  @Test
  void readsBeamsVersionFromItsJar() {
    byte[] jar =
        FakeImage.jar(
            Map.of("org/apache/beam/sdk/sdk.properties", "# c\nversion=2.61.0\n".getBytes(UTF_8)));

    assertThat(
            Judged.of(cloud, FakeImage.java().file("/template/beam.jar", jar))
                .evidence()
                .require(ImageEvidence.IMAGE)
                .beamVersion()
                .found())
        .contains(new Version(2, 61, "2.61.0"));
  }

  private byte[] compile(String body) throws IOException {
    Path file =
        Files.writeString(
            source.resolve("Etl.java"),
            "package com.example; import org.apache.beam.sdk.*;\n"
                + "public class Etl { public static void main(String[] args) {\n"
                + body
                + "\n} }");
    javac(
        "--release=17",
        "-proc:none",
        "-cp",
        beam.toString(),
        "-d",
        classes.toString(),
        file.toString());
    return jarOf(classes);
  }

  private static void javac(String... arguments) {
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
  }

  private static byte[] jarOf(Path folder) throws IOException {
    Map<String, byte[]> entries = new HashMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        entries.put(folder.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
    return FakeImage.jar(entries);
  }
}
