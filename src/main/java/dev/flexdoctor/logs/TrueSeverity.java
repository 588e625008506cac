package dev.flexdoctor.logs;

import dev.flexdoctor.evidence.log.LogLine;
import dev.flexdoctor.evidence.log.LogStream;
import dev.flexdoctor.evidence.log.Marker;
import dev.flexdoctor.evidence.log.Severity;
import java.util.regex.Pattern;

/** The launcher logs all that the program prints as INFO, and a paste has no severities. */
public final class TrueSeverity {
  private static final Pattern SAYS_ERROR =
      Pattern.compile(
          "(?:\\S++: )?[Ee]rror[:"
              + " ]|(?!INFO|WARN|DEBUG).{0,60}?\\b(?:ERROR|SEVERE|CRITICAL|FATAL)\\b");

  private TrueSeverity() {}

  /** The line, as an error if its own words say that it is one. */
  public static LogLine applyTo(LogLine line) {
    boolean doubtful =
        line.severity() == Severity.DEFAULT
            || (line.severity() == Severity.INFO
                && (line.stream() == LogStream.LAUNCHER
                    || line.stream() == LogStream.CONSOLE_LOGS));
    return doubtful
            && (SAYS_ERROR.matcher(line.text()).lookingAt()
                || Marker.of(line).filter(Marker::showsFailure).isPresent())
        ? new LogLine(
            line.time(), line.stream(), Severity.ERROR, line.text(), line.origin(), line.detail())
        : line;
  }
}
