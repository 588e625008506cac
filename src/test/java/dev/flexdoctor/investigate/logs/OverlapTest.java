package dev.flexdoctor.investigate.logs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flexdoctor.evidence.log.LogLine;
import dev.flexdoctor.evidence.log.LogStream;
import dev.flexdoctor.evidence.log.Severity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class OverlapTest {
  private static final Pattern FLOOR = Pattern.compile("receiveTimestamp>\"([^\"]+)\"");

  /** Entries have any time stamp, share receipt times, and show up to 20 s after their receipt. */
  @Property(seed = "7", tries = 10)
  void everyEntryComesOnceAndOldOnesAreNotReadAgain(@ForAll long seed) {
    Random random = new Random(seed);
    Map<Overlap.Received, Instant> visibleFrom = new HashMap<>();
    for (int i = 0; i < 3000; i++) {
      Instant received = Instant.ofEpochSecond(1000 + random.nextInt(200));
      LogLine line =
          LogLine.of(
              received.minusSeconds(random.nextInt(900)),
              LogStream.WORKER,
              Severity.INFO,
              "line " + i);
      visibleFrom.put(
          new Overlap.Received(line, received), received.plusSeconds(random.nextInt(20)));
    }
    List<Overlap.Received> byTime =
        visibleFrom.keySet().stream()
            .sorted(Comparator.comparing(entry -> entry.line().time()))
            .toList();
    Overlap overlap = new Overlap();
    List<Overlap.Received> shown = new ArrayList<>();
    List<Overlap.Received> answer = List.of();

    for (int second = 1080; second < 1240; second += 5) {
      Instant now = Instant.ofEpochSecond(second);
      Matcher narrowed = FLOOR.matcher(overlap.nextPoll());
      Instant floor = narrowed.find() ? Instant.parse(narrowed.group(1)) : Instant.EPOCH;
      answer =
          byTime.stream()
              .filter(entry -> entry.at().isAfter(floor) && now.isAfter(visibleFrom.get(entry)))
              .toList();
      answer.stream().filter(overlap::isNew).forEach(shown::add);
    }

    assertThat(shown).hasSameSizeAs(byTime).doesNotHaveDuplicates();
    assertThat(answer).hasSizeLessThan(700);
  }
}
