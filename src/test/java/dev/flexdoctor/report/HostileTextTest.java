package dev.flexdoctor.report;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonParser;
import dev.flexdoctor.catalogue.Fix;
import dev.flexdoctor.catalogue.ResourceNames;
import dev.flexdoctor.cli.Host;
import dev.flexdoctor.cli.Main;
import dev.flexdoctor.cli.Output;
import dev.flexdoctor.collect.logs.LogFilter;
import dev.flexdoctor.evidence.Launch;
import dev.flexdoctor.testing.Child;
import dev.flexdoctor.testing.Run;
import dev.flexdoctor.text.Shell;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Clock;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names and log lines stay text wherever they go. */
class HostileTextTest {
  private static final String HOSTILE =
      "a'b\"c $(echo run) `echo run` ; \\ --flag <img src=x> [x](//y) @all ```"
          + " \u001b]0;title\u0007\u009b2J\u202e";

  @Provide
  Arbitrary<String> names() {
    return Arbitraries.of(
            "'",
            "\"",
            "$(echo run)",
            "`echo run`",
            " --",
            "\\",
            ";",
            " ",
            "*",
            "~",
            "!",
            "$HOME",
            "#",
            "{PROJECT}",
            "%s",
            "é",
            "name")
        .list()
        .ofMinSize(1)
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "7", tries = 60)
  void aWrappedFixGivesARealShellEachNameAsOneWord(@ForAll("names") String name) {
    Fix fix =
        ResourceNames.of(Launch.builder().project(name).region(name).build())
            .fill(
                new Fix(
                    "",
                    "printf '<%s>' --a-long-first-flag={PROJECT} --a-long-second-flag={REGION}"));

    String pasted = new Page(40, false).commands(fix.command(), 2).toString();

    assertThat(Child.run(Map.of(), "sh", "-c", pasted).out())
        .isEqualTo("<--a-long-first-flag=%1$s><--a-long-second-flag=%1$s>", name);
  }

  @Property(seed = "7", tries = 200)
  void aFilterHoldsAValueAsOneString(@ForAll("names") String name) {
    String value = name + "\" OR \"\n" + name;

    assertThat(JsonParser.parseString(LogFilter.quote(value)).getAsString()).isEqualTo(value);
    assertThat(LogFilter.quote(value)).doesNotContain("\n");
  }

  @Test
  void aNewlineInANameCannotStartACommand() {
    assertThat(Shell.command("echo %s", "a\nrm -rf b")).isEqualTo("echo 'a rm -rf b'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "markdown", "sarif", "junit", "github"})
  void noFormatPassesOnAControlCharacterOrAForgedLine(String format) {
    String out = report(format).out();

    assertThat(out)
        .contains("echo run")
        .doesNotContainPattern("[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\u202e]")
        .doesNotContainPattern("(?m)^\\s*::forged");
  }

  @Test
  void markdownKeepsMarkupInsideAFenceThatItCannotClose() {
    String outsideFences = report("markdown").out().replaceAll("(?ms)^(`{3,})\\w+$.*?^\\1$", "");

    assertThat(outsideFences)
        .contains("\\<img", "\\@all", "\\[x\\]")
        .doesNotContainPattern("(?<!\\\\)(<img|@all|```)");
  }

  @Test
  void colourIsForTerminalsThatWantIt() {
    assertThat(demo(true, Map.of())).contains("\u001b[1m");
    assertThat(
            demo(true, Map.of("NO_COLOR", "1"))
                + demo(true, Map.of("TERM", "dumb"))
                + demo(false, Map.of()))
        .doesNotContain("\u001b");
  }

  private static String demo(boolean terminal, Map<String, String> environment) {
    StringWriter out = new StringWriter();
    Main.run(
        new Host(
            environment,
            InputStream.nullInputStream(),
            new Output(out),
            new PrintWriter(out),
            terminal,
            terminal,
            Clock.systemUTC()),
        "demo");
    return out.toString();
  }

  private static Run report(String format) {
    String log =
        Stream.of(
                "Started template launcher.",
                "Executing: python main.py",
                HOSTILE + "\n::forged::line",
                "python failed with exit status 1")
            .map(
                message ->
                    new Gson()
                        .toJson(
                            Map.of(
                                "jsonPayload",
                                Map.of("message", message, "line", "exec.go:66"),
                                "resource",
                                Map.of(
                                    "labels",
                                    Map.of(
                                        "job_id",
                                        "2026-03-01_09_15_42-1",
                                        "job_name",
                                        HOSTILE + "\n::forged::name",
                                        "project_id",
                                        HOSTILE)))))
            .collect(joining("\n"));
    Run run = Run.piping(log, "diagnose", "--logs", "-", "--format", format);
    assertThat(run.exit()).as(run.err()).isEqualTo(1);
    return run;
  }
}
