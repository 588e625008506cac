package dev.flexdoctor.rules.log;

import dev.flexdoctor.evidence.log.Marker;
import dev.flexdoctor.evidence.log.Severity;
import dev.flexdoctor.logs.LogEvent;
import dev.flexdoctor.logs.Transcript;
import dev.flexdoctor.logs.trace.Trace;
import dev.flexdoctor.logs.trace.TraceSyntax;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the last command printed that can explain its end. Errors that it recovered from are left
 * out.
 *
 * @param output all that the command printed, without the launcher's own lines
 * @param tail the end of the output after the last sign of progress
 * @param verdict the launcher's line that says that the command failed
 */
record FinalOutput(List<LogEvent> output, List<LogEvent> tail, Optional<LogEvent> verdict) {
  private static final int MAX_TAIL = 200;
  private static final int RECORDS_THAT_SHOW_LIFE = 3;
  private static final Duration OUTLIVED_AFTER = Duration.ofSeconds(45);
  private static final Pattern ROUTINE =
      Pattern.compile("(?:^|[\\s\\[\"|-])(?:INFO|DEBUG|CONFIG|FINE)(?:[\\s:\\]\"|]|$)");
  private static final Pattern WARNING =
      Pattern.compile(
          "(?:^|[\\s\\[\"|-])(?:WARN|WARNING|[Ww]arning|DEPRECATION|SLF4J)(?:[\\s:\\]\"|(]|$)|\\wWarning:"
              + " ");
  private static final Pattern IN_BACKGROUND =
      Pattern.compile("Exception in thread (?!\"main\")|Exception ignored |Error in atexit");
  private static final int LEVEL_WITHIN = 100;

  static FinalOutput of(Transcript transcript) {
    List<LogEvent> output = new ArrayList<>();
    Optional<LogEvent> verdict = Optional.empty();
    for (LogEvent entry : transcript.entries()) {
      if (entry.has(Marker.PROGRAM_FAILED)) {
        verdict = Optional.of(entry);
        break;
      }
      if (entry.has(Marker.EXECUTING)) {
        output.clear();
      } else if (entry.author() == LogEvent.Author.PROGRAM && !entry.text().isBlank()) {
        output.add(entry);
      }
    }
    Optional<Instant> end = verdict.flatMap(LogEvent::time);
    int start = output.size();
    for (int routine = 0; start > 0 && output.size() - start < MAX_TAIL; start--) {
      LogEvent entry = output.get(start - 1);
      routine += isRoutine(entry) ? 1 : 0;
      boolean longBefore =
          entry.time().isPresent()
              && end.isPresent()
              && Duration.between(entry.time().get(), end.get()).compareTo(OUTLIVED_AFTER) > 0;
      if (!entry.markers().isEmpty() || routine >= RECORDS_THAT_SHOW_LIFE || longBefore) {
        break;
      }
    }
    return new FinalOutput(output, output.subList(start, output.size()), verdict);
  }

  /** The entry that holds the trace that ended the program, as far as that can be told. */
  Optional<LogEvent> fatalTrace() {
    // Java says when nothing caught an exception, and its other threads may go on for long after.
    Optional<LogEvent> uncaught =
        output.stream()
            .filter(entry -> entry.text().contains("Exception in thread \"main\""))
            .findFirst();
    if (uncaught.isPresent()) {
      return uncaught;
    }
    for (int i = tail.size() - 1; i >= 0; i--) {
      LogEvent entry = tail.get(i);
      boolean incidental =
          isWarning(entry)
              || inBackground(entry)
              || (i > 0 && inBackground(tail.get(i - 1)) && !tail.get(i - 1).text().contains("\n"));
      if (!incidental && entry.text().contains("\n") && Trace.parse(entry.text()).isPresent()) {
        return Optional.of(entry);
      }
    }
    return Optional.empty();
  }

  /** Whether a logger printed this trace, which means that something caught it. */
  boolean wasLogged(LogEvent trace) {
    int at = output.indexOf(trace);
    if (trace.text().contains("Exception in thread \"main\"")) {
      return false;
    }
    boolean afterErrorRecord =
        at > 0
            && TraceSyntax.opensLogRecord(output.get(at - 1).text())
            && !isRoutine(output.get(at - 1))
            && sameMoment(output.get(at - 1), trace);
    return afterErrorRecord
        || Stream.of("Traceback", "panic: ", "File ")
            .noneMatch(trace.text().stripLeading()::startsWith);
  }

  /** What pip printed: all the output, or that since Beam last started it. */
  List<LogEvent> sinceStaging() {
    int start = output.size();
    while (start > 0 && !output.get(start - 1).has(Marker.STAGING_COMMAND)) {
      start--;
    }
    return Sublists.last(output.subList(start, output.size()), MAX_TAIL);
  }

  /** The start of a jar's download, if it is the last sign of progress. */
  Optional<LogEvent> jarDownload() {
    int before = output.size() - tail.size() - 1;
    return before < 0
        ? Optional.empty()
        : Optional.of(output.get(before)).filter(entry -> entry.has(Marker.JAR_DOWNLOAD));
  }

  static boolean isRoutine(LogEvent entry) {
    return !entry.text().contains("\n")
        && !TraceSyntax.isTraceLine(entry.text().strip())
        && opensWith(ROUTINE, entry);
  }

  static boolean isWarning(LogEvent entry) {
    return entry.line().severity() == Severity.WARNING
        || (!TraceSyntax.isTraceLine(entry.text().lines().findFirst().orElse("").strip())
            && opensWith(WARNING, entry));
  }

  private static boolean inBackground(LogEvent entry) {
    return IN_BACKGROUND.matcher(entry.text()).lookingAt();
  }

  private static boolean opensWith(Pattern level, LogEvent entry) {
    return level
        .matcher(entry.text())
        .region(0, Math.min(entry.text().length(), LEVEL_WITHIN))
        .useAnchoringBounds(true)
        .find();
  }

  private static boolean sameMoment(LogEvent one, LogEvent other) {
    return one.time().isEmpty()
        || other.time().isEmpty()
        || Duration.between(one.time().get(), other.time().get()).toMillis() < 100;
  }
}
