package dev.flexdoctor.evidence.history;

import java.time.Instant;

/** An entry of the admin activity log about a setting that launches depend on. */
public record ConfigChange(Instant time, Subject subject, String method, String resource) {
  public enum Subject {
    NETWORK,
    ACCESS
  }
}
