package dev.flexdoctor.logs.forms;

import dev.flexdoctor.evidence.log.LogLine;
import dev.flexdoctor.evidence.log.LogStream;
import dev.flexdoctor.logs.LinePipeline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Drops the copies of a line that came in more than one way, and keeps a line's true repeats. */
final class Duplicates {
  /** Cloud Logging and console_logs stamp the same line a little differently. */
  private static final Duration SKEW = Duration.ofSeconds(5);

  private Duplicates() {}

  /** Drops what one file holds twice, as when overlapping pieces were pasted together. */
  static List<LogLine> dropWithin(List<LogLine> lines) {
    record Key(Instant time, String text, LogStream stream, LogLine.Origin origin) {}
    Map<Key, Integer> firstRun = new HashMap<>();
    List<LogLine> kept = new ArrayList<>();
    Instant previous = null;
    int run = 0;
    for (LogLine line : lines) {
      Instant time = line.time();
      Integer seenIn = null;
      if (time != null) {
        run += time.equals(previous) ? 0 : 1;
        previous = time;
        seenIn =
            firstRun.putIfAbsent(new Key(time, line.text(), line.stream(), line.origin()), run);
      }
      if (seenIn == null || (seenIn == run && line.origin().insertId() == null)) {
        kept.add(line);
      }
    }
    return kept;
  }

  /**
   * Drops from each file what a fuller one has too, so that a trace comes from one source and stays
   * in order. Each file is oldest first.
   */
  static List<List<LogLine>> dropAcross(List<List<LogLine>> files) {
    if (files.size() == 1) {
      return files;
    }
    Map<String, List<LogLine>> known = new HashMap<>();
    List<List<LogLine>> result = new ArrayList<>(files);
    List<Integer> fullestFirst =
        IntStream.range(0, files.size())
            .boxed()
            .sorted(Comparator.comparing(index -> -detail(files.get(index))))
            .toList();
    for (int index : fullestFirst) {
      Map<String, Deque<LogLine>> unmatched = new HashMap<>();
      List<LogLine> kept = new ArrayList<>();
      for (LogLine line : files.get(index)) {
        Deque<LogLine> candidates =
            unmatched.computeIfAbsent(
                line.text().strip(),
                text ->
                    new ArrayDeque<>(
                        LinePipeline.merge(List.of(known.getOrDefault(text, List.of())))));
        if (!takeCopy(candidates, line)) {
          kept.add(line);
        }
      }
      kept.forEach(
          line -> known.computeIfAbsent(line.text().strip(), text -> new ArrayList<>()).add(line));
      result.set(index, kept);
    }
    return result;
  }

  private static long detail(List<LogLine> file) {
    return file.stream()
        .mapToLong(
            line ->
                1
                    + (line.time() == null ? 0 : 1000)
                    + (line.stream() == LogStream.UNKNOWN ? 0 : 1000)
                    + (line.origin().jobId() == null ? 0 : 100))
        .sum();
  }

  private static boolean takeCopy(Deque<LogLine> candidates, LogLine line) {
    for (; !candidates.isEmpty(); candidates.remove()) {
      LogLine other = candidates.element();
      Duration later =
          line.time() == null || other.time() == null
              ? Duration.ZERO
              : Duration.between(line.time(), other.time());
      boolean sameClock = line.stream() == other.stream() && line.stream() != LogStream.UNKNOWN;
      if (later.abs().compareTo(sameClock ? Duration.ofMillis(1) : SKEW) <= 0) {
        candidates.remove();
        return true;
      }
      if (!later.isNegative()) {
        break;
      }
    }
    return false;
  }
}
