package dev.flexdoctor.diagnosis;

import dev.flexdoctor.evidence.log.LogStream;
import org.jspecify.annotations.Nullable;

/**
 * One line of evidence.
 *
 * @param source where it was read: "subnet etl-eu in host-net", "launcher log, 17:02:11"
 * @param log the log that it is a line of, if it is one
 */
public record Quote(String source, String text, @Nullable LogStream log) {
  public Quote(String source, String text) {
    this(source, text, null);
  }
}
