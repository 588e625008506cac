package dev.flexdoctor.engine.errors;

import dev.flexdoctor.diagnosis.ErrorSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Round buckets of time that widen as the span grows, so that a histogram stays small. */
final class TimeAxis {
  private static final int MAX_BUCKETS = 40;

  /** Each divides the next, so that counts can be merged exactly. Past a day they double. */
  private static final long[] WIDTHS = {
    1, 5, 15, 30, 60, 300, 900, 1800, 3600, 10_800, 21_600, 43_200, 86_400
  };

  private long width = 1;
  private long first = Long.MAX_VALUE;
  private long last = Long.MIN_VALUE;

  /** Returns whether the buckets had to widen. */
  boolean include(long second) {
    first = Math.min(first, second);
    last = Math.max(last, second);
    long before = width;
    while (bucketOf(last) - bucketOf(first) >= MAX_BUCKETS * width) {
      width = Arrays.stream(WIDTHS).filter(next -> next > width).findFirst().orElse(2 * width);
    }
    return width != before;
  }

  /** The second at which the bucket starts. */
  long bucketOf(long second) {
    return second - Math.floorMod(second, width);
  }

  LongStream buckets() {
    return first > last
        ? LongStream.empty()
        : LongStream.iterate(bucketOf(first), start -> start <= last, start -> start + width);
  }

  ErrorSummary.@Nullable Axis describe() {
    return first > last
        ? null
        : new ErrorSummary.Axis(Instant.ofEpochSecond(bucketOf(first)), Duration.ofSeconds(width));
  }
}
