package dev.flexdoctor.collect.logfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.flexdoctor.collect.Progress;
import dev.flexdoctor.evidence.JobId;
import dev.flexdoctor.evidence.log.LogLine;
import dev.flexdoctor.evidence.log.LogStream;
import dev.flexdoctor.evidence.log.SavedLog;
import dev.flexdoctor.evidence.log.Severity;
import dev.flexdoctor.logs.LineRedactor;
import dev.flexdoctor.logs.forms.SavedLogs;
import dev.flexdoctor.testing.Run;
import dev.flexdoctor.text.BadInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class FormsTest {
  private static final JobId JOB = new JobId("2026-07-01_03_00_00-1234567890123456789");

  private static final List<List<String>> ENDINGS =
      List.of(
          List.of(
              "Traceback (most recent call last):",
              "  File \"/template/main.py\", line 3, in <module>",
              "    import basket",
              "ModuleNotFoundError: No module named 'basket'",
              "python failed with exit status 1"),
          List.of(
              "Exception in thread \"main\" java.lang.IllegalStateException: bad \"table\", é; {a}",
              "\tat com.example.Etl.main(Etl.java:12)",
              "Caused by: java.lang.NullPointerException",
              "\tat com.example.Etl.read(Etl.java:40)",
              "java failed with exit status 1"),
          List.of(
              "Collecting nothing==9\nERROR: No matching distribution found for nothing==9",
              "pip failed with exit status 1"));

  @Provide
  Arbitrary<List<LogLine>> launches() {
    return Arbitraries.randomValue(FormsTest::launch);
  }

  private static List<LogLine> launch(Random random) {
    List<String> output =
        new ArrayList<>(
            List.of(
                "Started template launcher.",
                "Executing: python /template/main.py --db_password=hunter22"));
    random
        .ints(random.nextInt(5), 0, 3)
        .forEach(table -> output.add("INFO:root:Reading table " + table));
    output.addAll(ENDINGS.get(random.nextInt(ENDINGS.size())));

    Instant time = JOB.earliestSubmission().plusSeconds(2);
    List<LogLine> lines = new ArrayList<>();
    lines.add(
        LogLine.of(
            time,
            LogStream.JOB_MESSAGE,
            Severity.INFO,
            "Console log from launcher will be available at gs://b/template_launches/"
                + JOB
                + "/console_logs."));
    time = time.plusSeconds(60 + random.nextInt(60));
    for (String text : output) {
      time = time.plusMillis(random.nextInt(3));
      lines.add(LogLine.of(time, LogStream.LAUNCHER, Severity.INFO, text));
    }
    lines.add(
        LogLine.of(
            time.plusSeconds(70),
            LogStream.JOB_MESSAGE,
            Severity.ERROR,
            "Error occurred in the launcher container: Template launch failed. See console logs."));
    return lines;
  }

  private static SavedLog collect(byte[] file) {
    return SavedLogs.pick(
        LogFiles.open(List.of("-"), new ByteArrayInputStream(file), Progress.NONE), null);
  }

  private static List<String> shown(List<LogLine> lines) {
    return lines.stream().map(line -> line.time() + " " + line.text()).toList();
  }

  @Property(seed = "1", tries = 40)
  void everyFormGivesTheSameLines(
      @ForAll("launches") List<LogLine> launch, @ForAll Forms.Saving saving) throws IOException {
    for (Forms form : Forms.values()) {
      SavedLog log = collect(saving.bytes(form.write(launch)));

      assertThat(shown(log.lines()))
          .as(form.name())
          .isEqualTo(shown(new LineRedactor().redactAll(launch)));
      assertThat(log.jobId()).isEqualTo(JOB);
      assertThat(log.absoluteTimes()).isTrue();
    }
  }

  @Property(seed = "4", tries = 12)
  void everyFormGivesTheSameDiagnosis(@ForAll("launches") List<LogLine> launch) {
    Set<List<String>> diagnoses = new HashSet<>();
    for (Forms form : Forms.values()) {
      diagnoses.add(
          Run.piping(form.write(launch), "diagnose", "--logs", "-", "--format=json").causes());
    }

    assertThat(diagnoses).singleElement().asString().contains("confirmed");
  }

  @Property(seed = "2", tries = 40)
  void aFileThatIsCutAtBothEndsKeepsItsMiddle(
      @ForAll("launches") List<LogLine> launch, @ForAll Random random) {
    for (Forms form : Forms.values()) {
      String text = form.write(launch);
      String cut = text.substring(random.nextInt(120), text.length() - random.nextInt(120));

      assertThat(collect(cut.getBytes(UTF_8)).lines())
          .as(cut)
          .map(line -> line.text().strip())
          .containsSubsequence(
              launch.subList(3, launch.size() - 2).stream()
                  .map(line -> line.text().strip())
                  .toList());
    }
  }

  @Property(seed = "3", tries = 2000)
  void aDamagedFileIsReadOrRefusedInOneLine(
      @ForAll("launches") List<LogLine> launch,
      @ForAll Forms form,
      @ForAll Forms.Saving saving,
      @ForAll Random random)
      throws IOException {
    StringBuilder text = new StringBuilder(form.write(launch));
    String noise = "\"'{}[],:\\\n\r\t -+&*!|>#%9Z\0\u2028";
    for (int edits = 1 + random.nextInt(20); edits > 0; edits--) {
      int at = random.nextInt(text.length());
      text.replace(
          at, at + random.nextInt(3), String.valueOf(noise.charAt(random.nextInt(noise.length()))));
    }
    byte[] file = saving.bytes(text.toString());
    try {
      assertThat(collect(Arrays.copyOf(file, file.length - random.nextInt(file.length))).lines())
          .doesNotContainNull();
    } catch (BadInput refusal) {
      assertThat(refusal.getMessage()).startsWith("standard input: ").doesNotContain("\n");
    }
  }
}
