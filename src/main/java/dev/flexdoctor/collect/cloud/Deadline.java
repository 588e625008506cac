package dev.flexdoctor.collect.cloud;

import com.google.common.collect.Comparators;
import java.time.Duration;

/** When a run stops reading. */
public final class Deadline {
  private final Duration timeout;
  private final Duration longest;
  private final long start = System.nanoTime();
  private volatile long lastProgress = start;

  private Deadline(Duration timeout, Duration longest) {
    this.timeout = timeout;
    this.longest = longest;
  }

  public static Deadline after(Duration timeout) {
    return new Deadline(timeout, timeout);
  }

  /** The timeout starts again whenever something arrives, up to the longest time in all. */
  public static Deadline whileProgressing(Duration timeout, Duration longest) {
    return new Deadline(timeout, longest);
  }

  Deadline restarted() {
    return new Deadline(timeout, longest);
  }

  Duration timeout() {
    return timeout;
  }

  public void noteProgress() {
    lastProgress = System.nanoTime();
  }

  Duration remaining() {
    return Comparators.min(
        timeout.minusNanos(System.nanoTime() - lastProgress), remainingWithProgress());
  }

  /** The time that is left to work which never stalls. */
  Duration remainingWithProgress() {
    return longest.minusNanos(System.nanoTime() - start);
  }
}
