package dev.flexdoctor.logs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flexdoctor.evidence.JobId;
import dev.flexdoctor.evidence.log.LogLine;
import dev.flexdoctor.evidence.log.LogStream;
import dev.flexdoctor.evidence.log.Severity;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class LogCondenserTest {
  private static final Instant START = Instant.parse("2026-07-01T10:00:00Z");
  private static final List<String> TRACE =
      List.of(
          "Traceback (most recent call last):",
          "  File \"/template/main.py\", line 3, in <module>",
          "    run()",
          "  File \"/template/main.py\", line 9, in run",
          "    load()");

  private final LogCondenser condenser = new LogCondenser(2_000_000, null);
  private final Random random = new Random(1);
  private Instant now = START;
  private @Nullable JobId job;
  private int added;

  private void add(LogStream stream, String text) {
    now = now.plusMillis(2);
    added++;
    condenser.add(
        new LogLine(
            now,
            stream,
            Severity.INFO,
            text,
            new LogLine.Origin(null, job, null, null, null, null, null, null),
            null));
  }

  private void flood(String opening) {
    for (int i = 0; i < 10_000; i++) {
      add(
          LogStream.LAUNCHER,
          opening + Long.toString(random.nextLong(), 36).replaceAll("\\d", "x"));
    }
  }

  private List<String> texts() {
    return condenser.lines().stream().map(LogLine::text).toList();
  }

  @Test
  void keepsASmallLogWhole() {
    IntStream.range(0, 1000).forEach(i -> add(LogStream.LAUNCHER, "same"));

    assertThat(texts()).hasSize(1000);
  }

  @Test
  void keepsAUniqueTraceAndASignatureAmongFloods() {
    flood("error in row ");
    for (int i = 0; i < 2000; i++) {
      TRACE.forEach(text -> add(LogStream.LAUNCHER, text));
      add(LogStream.LAUNCHER, i == 1000 ? "KeyError: 'needle'" : "ValueError: row " + i);
    }
    add(LogStream.LAUNCHER, "write /var/lib/docker: no space left on device");
    flood("error in row ");
    IntStream.range(0, 10_000).forEach(i -> add(LogStream.WORKER, "Error " + i));

    List<String> texts = texts();

    int needle = texts.indexOf("KeyError: 'needle'");
    assertThat(texts.subList(needle - TRACE.size(), needle)).isEqualTo(TRACE);
    assertThat(texts)
        .contains("write /var/lib/docker: no space left on device")
        .hasSizeLessThan(1000);
    assertThat(condenser.omitted()).isEqualTo(added - texts.size());
  }

  @Test
  void keepsGapsInTimeTrue() {
    flood("reading ");
    Instant silenceBegan = now;
    now = now.plusSeconds(300);
    flood("reading ");

    List<Instant> times = condenser.lines().stream().map(LogLine::time).toList();

    assertThat(
            IntStream.range(1, times.size())
                .filter(i -> times.get(i).isAfter(times.get(i - 1).plusSeconds(6)))
                .mapToObj(i -> times.get(i - 1)))
        .containsExactly(silenceBegan);
  }

  @Test
  void keepsTheFailedJobAmongThousands() {
    for (int i = 1000; i < 9000; i++) {
      job = new JobId("2026-07-01_03_00_00-" + i);
      add(LogStream.LAUNCHER, "Started template launcher.");
      add(LogStream.LAUNCHER, i == 5000 ? "needle" : "fine");
      add(
          LogStream.LAUNCHER,
          i == 5000 ? "python failed with exit status 1" : "Template successfully created.");
    }

    assertThat(texts())
        .containsSequence("Started template launcher.", "needle")
        .hasSizeLessThan(1000);
  }
}
