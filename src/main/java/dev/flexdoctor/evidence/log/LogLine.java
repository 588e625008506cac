package dev.flexdoctor.evidence.log;

import static java.util.Objects.requireNonNullElse;

import dev.flexdoctor.evidence.JobId;
import dev.flexdoctor.evidence.Launch;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One log record, whatever form it came in. Its text may span lines.
 *
 * @param detail set for an audit or firewall entry
 */
public record LogLine(
    @Nullable Instant time,
    LogStream stream,
    Severity severity,
    String text,
    Origin origin,
    @Nullable LogDetail detail) {

  /**
   * The record's labels, where its form keeps them.
   *
   * @param codeLine the launcher's own source line, such as {@code exec.go:66}
   */
  public record Origin(
      @Nullable String insertId,
      @Nullable JobId jobId,
      @Nullable String jobName,
      @Nullable String project,
      @Nullable String region,
      @Nullable String step,
      @Nullable String worker,
      @Nullable String codeLine) {
    public static final Origin NONE = new Origin(null, null, null, null, null, null, null, null);
  }

  /** Oldest first, and lines without a time last. */
  public static final Comparator<LogLine> BY_TIME =
      Comparator.comparing(line -> requireNonNullElse(line.time(), Instant.MAX));

  public static LogLine of(
      @Nullable Instant time, LogStream stream, Severity severity, String text) {
    return new LogLine(time, stream, severity, text, Origin.NONE, null);
  }

  /** The settings that the launcher VM was created with, if this is the record of that. */
  public Optional<Launch> vmSettings() {
    return detail instanceof LogDetail.VmCreation vm
        ? Optional.of(vm.settings())
        : Optional.empty();
  }

  public LogLine at(Instant newTime) {
    return new LogLine(newTime, stream, severity, text, origin, detail);
  }

  public LogLine withText(String newText) {
    return new LogLine(time, stream, severity, newText, origin, detail);
  }
}
