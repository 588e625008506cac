package dev.flexdoctor.investigate.logs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.flexdoctor.collect.logs.LogFilter;
import dev.flexdoctor.evidence.log.LogLine;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets each poll of a live log overlap the last, and tells new entries from repeats. Polls go by
 * the time of receipt, so a late entry is found however old its own time stamp. Only Logging's
 * clock is used, never this machine's.
 */
final class Overlap {
  record Received(LogLine line, Instant at) {}

  private record Key(String insertId, @Nullable Instant time, int textHash, Instant received) {}

  /** How long after its receipt an entry may still be missing from answers. */
  private static final Duration INDEXING_LAG = Duration.ofSeconds(30);

  /** Bounding the time stamp too keeps a poll cheap for a job that has run for weeks. */
  private static final Duration MAX_LATENESS = Duration.ofDays(1);

  // Reading half a page again costs no call, so a quiet log gets a longer overlap.
  private static final int ALWAYS_KEPT = 500;
  private static final int MAX_KEPT = 200_000;

  private final PriorityQueue<Key> recent =
      new PriorityQueue<>(Comparator.comparing(Key::received));
  private Set<Key> earlier = Set.of();
  private Instant newest = Instant.EPOCH;
  private @Nullable Instant forgottenUpTo;
  private long pollStart;

  /** Starts a poll, and returns what to add to its filter. */
  String nextPoll() {
    earlier = new HashSet<>(recent);
    pollStart = System.nanoTime();
    return forgottenUpTo == null
        ? ""
        : " AND receiveTimestamp>"
            + LogFilter.quote(forgottenUpTo.toString())
            + " AND timestamp>="
            + LogFilter.quote(forgottenUpTo.minus(MAX_LATENESS).toString());
  }

  boolean isNew(Received entry) {
    LogLine line = entry.line();
    Key key =
        new Key(
            requireNonNullElse(line.origin().insertId(), ""),
            line.time(),
            line.text().hashCode(),
            entry.at());
    if (earlier.contains(key)) {
      return false;
    }
    recent.add(key);
    newest = Comparators.max(newest, entry.at());
    // What arrives during a poll can fall on a page that was already read.
    Instant settled = newest.minusNanos(System.nanoTime() - pollStart).minus(INDEXING_LAG);
    while (recent.size() > MAX_KEPT
        || (recent.size() > ALWAYS_KEPT && recent.element().received().isBefore(settled))) {
      forgottenUpTo =
          Comparators.max(
              requireNonNullElse(forgottenUpTo, Instant.EPOCH), recent.remove().received());
    }
    return true;
  }
}
