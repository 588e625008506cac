package dev.flexdoctor.evidence.history;

import dev.flexdoctor.evidence.Part;
import java.time.Instant;
import java.util.List;

/** An entry of the admin activity log about a setting that launches depend on. */
public record ConfigChange(Instant time, Subject subject, String method, String resource) {
  public static final Part<List<ConfigChange>> CHANGES = Part.listOf("changes", ConfigChange.class);

  public enum Subject {
    NETWORK,
    ACCESS
  }
}
