package dev.flexdoctor.logs.forms;

import com.google.common.collect.Lists;
import dev.flexdoctor.evidence.log.LogLine;
import dev.flexdoctor.evidence.log.LogStream;
import dev.flexdoctor.evidence.log.Marker;
import dev.flexdoctor.logs.LinePipeline;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts lines in the order in which they were written. */
final class Chronology {
  private static final Duration CLOCK_SLACK = Duration.ofMinutes(2);

  /** Less than the hour between two meanings of one abbreviation. */
  private static final Duration NAMED_ZONE_WINDOW = Duration.ofMinutes(55);

  /** Less than the quarter of an hour between any two zones. */
  private static final Duration UNNAMED_ZONE_WINDOW = Duration.ofMinutes(13);

  private static final int QUARTER_HOUR_SECONDS = 900;

  private Chronology() {}

  /** One file's lines, oldest first. Lines of the same instant keep their true order. */
  static List<LogLine> oldestFirst(List<LogLine> lines) {
    int trend = 0;
    Instant previous = null;
    List<List<LogLine>> records = new ArrayList<>();
    for (LogLine line : lines) {
      if (line.time() != null || previous == null || line.stream() != LogStream.UNKNOWN) {
        records.add(new ArrayList<>());
      }
      records.get(records.size() - 1).add(line);
      if (line.time() != null) {
        trend += previous == null ? 0 : Integer.signum(line.time().compareTo(previous));
        previous = line.time();
      }
    }
    boolean newestFirst = trend == 0 ? readsBackwards(lines) : trend < 0;
    return LinePipeline.merge(
        List.of(
            newestFirst ? Lists.reverse(records).stream().flatMap(List::stream).toList() : lines));
  }

  /**
   * What to add to times that were read in a guessed zone, if the job's submission leaves only one
   * answer.
   */
  static Optional<Duration> zoneCorrection(List<LogLine> lines, Stamp guessed, Instant submitted) {
    for (LogLine line : lines) {
      // This line follows the submission within seconds, so it shows the zone.
      if (line.time() != null && Marker.LAUNCH_ACCEPTED.marks(line.text())) {
        Duration off = Duration.between(line.time(), submitted);
        Duration rounded =
            Duration.ofMinutes(15 * Math.round((double) off.toSeconds() / QUARTER_HOUR_SECONDS));
        if (guessed.zones().isEmpty() && off.minus(rounded).abs().compareTo(CLOCK_SLACK) < 0) {
          return Optional.of(rounded);
        }
      }
    }
    boolean named = !guessed.zones().isEmpty();
    Instant latest = submitted.plus(named ? NAMED_ZONE_WINDOW : UNNAMED_ZONE_WINDOW);
    Instant first = LinePipeline.firstTime(lines).orElse(Instant.EPOCH);
    return (named ? guessed.zones().stream() : Stream.of(ZoneOffset.UTC))
        .map(zone -> Duration.between(guessed.instant(), guessed.local().toInstant(zone)))
        .filter(shift -> first.plus(shift).isAfter(submitted.minus(CLOCK_SLACK)))
        .filter(shift -> first.plus(shift).isBefore(latest))
        .findFirst();
  }

  /** Where times do not tell, a traceback does, or a launch that runs from its end to its start. */
  private static boolean readsBackwards(List<LogLine> lines) {
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).text().strip().equals("Traceback (most recent call last):")) {
        return isFrame(lines, i - 1) && !isFrame(lines, i + 1);
      }
    }
    List<Marker> markers =
        lines.stream().flatMap(line -> Marker.of(line).stream()).distinct().toList();
    return markers.size() > 2
        && !Marker.EXECUTING.usuallyPrecedes(markers.get(markers.size() - 1))
        && IntStream.range(1, markers.size())
            .allMatch(i -> markers.get(i).usuallyPrecedes(markers.get(i - 1)));
  }

  private static boolean isFrame(List<LogLine> lines, int index) {
    return index >= 0
        && index < lines.size()
        && lines.get(index).text().strip().startsWith("File \"");
  }
}
