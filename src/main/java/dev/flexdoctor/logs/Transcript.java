package dev.flexdoctor.logs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import dev.flexdoctor.evidence.JobId;
import dev.flexdoctor.evidence.log.LogLine;
import dev.flexdoctor.evidence.log.LogStream;
import dev.flexdoctor.evidence.log.Marker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A launch's log as classified events, oldest first.
 *
 * @param aboutLaunch whether anything in it shows that it is about a Flex Template launch at all
 * @param fromClient whether it is the output of CI, Airflow or Terraform, whose own errors are not
 *     the launch's
 */
public record Transcript(List<LogEvent> entries, boolean aboutLaunch, boolean fromClient) {
  private static final Set<Marker> BY_SERVICE =
      EnumSet.of(
          Marker.LAUNCH_ACCEPTED,
          Marker.VM_FAILED,
          Marker.LAUNCHER_ERROR,
          Marker.TIMED_OUT,
          Marker.JOB_FILE_UNREADABLE,
          Marker.RESULT_UNREADABLE,
          Marker.JOB_FAILED,
          Marker.WORKERS_STARTING);
  private static final Set<Marker> BY_DOCKER =
      EnumSet.of(Marker.PULL_STARTED, Marker.PULL_PROGRESS, Marker.PULL_FINISHED);
  private static final Pattern LAUNCHER_COMMAND =
      Pattern.compile(
          "Executing: (?:\\S{0,100}(?:python|pip)[\\d.]{0,5} |\\S{0,100}java |\\S{1,300}"
              + " .{0,4000}--(?:template_location|runner))");
  private static final Pattern LAUNCHER_VERDICT =
      Pattern.compile(
          "Template launch failed: |(?:python[\\d.]{0,5}|pip3?|java|/\\S{1,300}) failed with"
              + " (?:exit status|signal)");
  private static final Pattern MACHINE_LINE =
      Pattern.compile(
          "docker: |See 'docker|Digest: sha256|\\[ {0,9}\\d+\\.\\d+] |systemd\\[|kernel: ");

  /** Classifies each message. One without a label of its own is taken to be of the given job. */
  public static Transcript of(List<LogLine> lines, Optional<JobId> job) {
    List<LogLine> messages = LinePipeline.messages(lines);
    boolean fromClient =
        messages.stream()
            .anyMatch(
                line ->
                    line.stream() == LogStream.UNKNOWN
                        && LogOriginHints.CLIENT.foundIn(line.text()));
    List<Set<Marker>> markers = messages.stream().map(line -> markersOf(line, fromClient)).toList();
    Set<Marker> seen = EnumSet.noneOf(Marker.class);
    markers.forEach(seen::addAll);

    boolean inProgram = startsInsideProgram(messages, seen, fromClient);
    boolean aboutLaunch = job.isPresent() || inProgram || !BY_DOCKER.containsAll(seen);
    List<LogEvent> entries = new ArrayList<>();
    for (int i = 0; i < messages.size(); i++) {
      LogLine line = messages.get(i);
      Set<Marker> marks = markers.get(i);
      inProgram |= marks.contains(Marker.EXECUTING) || marks.contains(Marker.LAUNCHER_STARTED);
      LogEvent.Author author = authorOf(line, marks, inProgram);
      // A program that submitted an ordinary job echoes that job's messages.
      entries.add(
          new LogEvent(
              line,
              author,
              Optional.ofNullable(line.origin().jobId()).or(() -> job),
              author == LogEvent.Author.PROGRAM ? Sets.difference(marks, BY_SERVICE) : marks));
      inProgram &=
          !marks.contains(Marker.PROGRAM_FAILED)
              && !(line.stream() == LogStream.UNKNOWN
                  && author == LogEvent.Author.SERVICE
                  && !marks.contains(Marker.LAUNCH_ACCEPTED));
      aboutLaunch =
          aboutLaunch
              || (line.stream() != LogStream.UNKNOWN && line.stream() != LogStream.SERIAL)
              || LogOriginHints.LAUNCH.foundIn(line.text())
              || isFailedPullFromGoogle(line.text(), fromClient);
    }
    return new Transcript(List.copyOf(entries), aboutLaunch, fromClient);
  }

  public Stream<LogEvent> by(LogEvent.Author author) {
    return entries.stream().filter(entry -> entry.author() == author);
  }

  public Optional<LogEvent> first(Marker... anyOf) {
    return entries.stream().filter(entry -> Arrays.stream(anyOf).anyMatch(entry::has)).findFirst();
  }

  public boolean has(Marker... anyOf) {
    return first(anyOf).isPresent();
  }

  private static Set<Marker> markersOf(LogLine line, boolean fromClient) {
    if (line.detail() != null) {
      return Marker.of(line).map(Set::of).orElse(Set.of());
    }
    Set<Marker> marks = EnumSet.noneOf(Marker.class);
    if (!line.stream().fromWorker() && Marker.of(line.text()).isPresent()) {
      Arrays.stream(Marker.values())
          .filter(marker -> marker.marks(line.text()))
          .forEach(marks::add);
    }
    // These words are common: other programs, and the user's own, print them too.
    if (marks.contains(Marker.EXECUTING) && !LAUNCHER_COMMAND.matcher(line.text()).find()) {
      marks.remove(Marker.EXECUTING);
    }
    if (marks.contains(Marker.PROGRAM_FAILED) && !LAUNCHER_VERDICT.matcher(line.text()).find()) {
      marks.remove(Marker.PROGRAM_FAILED);
    }
    if (marks.contains(Marker.STAGING_COMMAND)
        && !line.text().contains("'pip'")
        && !line.text().contains("sdist")) {
      marks.remove(Marker.STAGING_COMMAND);
    }
    if (!marks.isEmpty()
        && (LaunchNames.isHelperImage(line.text())
            || (fromClient && line.stream() == LogStream.UNKNOWN))) {
      marks.removeAll(BY_DOCKER);
    }
    return marks;
  }

  // An excerpt often begins after the launcher's opening lines.
  private static boolean startsInsideProgram(
      List<LogLine> lines, Set<Marker> seen, boolean fromClient) {
    if (seen.contains(Marker.LAUNCHER_STARTED) || seen.contains(Marker.EXECUTING)) {
      return false;
    }
    if (seen.contains(Marker.PROGRAM_FAILED)
        || seen.contains(Marker.JOB_FILE_WRITTEN)
        || seen.contains(Marker.STAGING_COMMAND)) {
      return !fromClient || seen.contains(Marker.PROGRAM_FAILED);
    }
    if (fromClient || seen.contains(Marker.PULL_FINISHED) || seen.contains(Marker.PULL_STARTED)) {
      return false;
    }
    return seen.contains(Marker.LAUNCHER_ERROR)
        || (lines.stream().anyMatch(Transcript::mentionsPipelineCode)
            && lines.stream().noneMatch(line -> LogOriginHints.WORKER_CODE.foundIn(line.text())));
  }

  private static boolean mentionsPipelineCode(LogLine line) {
    return line.stream() != LogStream.JOB_MESSAGE && LogOriginHints.BEAM.foundIn(line.text());
  }

  private static boolean isFailedPullFromGoogle(String text, boolean fromClient) {
    return !fromClient
        && text.contains("docker: ")
        && (text.contains("gcr.io") || text.contains("pkg.dev"));
  }

  private static LogEvent.Author authorOf(LogLine line, Set<Marker> marks, boolean inProgram) {
    if (line.stream().fromWorker()) {
      return LogEvent.Author.WORKER;
    }
    return switch (line.stream()) {
      case JOB_MESSAGE, AUDIT, POLICY -> LogEvent.Author.SERVICE;
      case SERIAL, FIREWALL -> LogEvent.Author.MACHINE;
      case LAUNCHER, CONSOLE_LOGS, UNKNOWN -> authorByText(line, marks, inProgram);
      default -> LogEvent.Author.OTHER;
    };
  }

  private static LogEvent.Author authorByText(LogLine line, Set<Marker> marks, boolean inProgram) {
    boolean unlabelled = line.stream() == LogStream.UNKNOWN;
    String codeLine = requireNonNullElse(line.origin().codeLine(), "");
    boolean echoedByProgram =
        inProgram
            && Stream.of("JOB_MESSAGE_", "apache_beam", "apache.beam")
                .anyMatch(line.text()::contains);
    if (unlabelled && !Collections.disjoint(marks, BY_SERVICE) && !echoedByProgram) {
      return LogEvent.Author.SERVICE;
    }
    if (codeLine.contains(".go:")) {
      return codeLine.startsWith("exec.go") || marks.contains(Marker.EXECUTING)
          ? LogEvent.Author.PROGRAM
          : LogEvent.Author.MACHINE;
    }
    if (marks.contains(Marker.CONTAINER_EXITED)
        || marks.contains(Marker.LAUNCHER_STARTED)
        || !Collections.disjoint(marks, BY_DOCKER)) {
      return LogEvent.Author.MACHINE;
    }
    if (inProgram && !MACHINE_LINE.matcher(line.text()).lookingAt()) {
      return LogEvent.Author.PROGRAM;
    }
    return unlabelled ? LogEvent.Author.OTHER : LogEvent.Author.MACHINE;
  }
}
