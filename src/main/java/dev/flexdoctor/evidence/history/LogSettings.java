package dev.flexdoctor.evidence.history;

import dev.flexdoctor.evidence.Part;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a project does with its logs.
 *
 * @param exclusions those that are switched on, of the project and of its _Default sink
 * @param defaultSinkOn false if the _Default sink is disabled or sends logs to another bucket
 * @param retention of the _Default bucket, if it could be read
 */
public record LogSettings(
    List<Exclusion> exclusions, boolean defaultSinkOn, @Nullable Duration retention) {
  public static final Part<LogSettings> LOG_SETTINGS = Part.of("logSettings", LogSettings.class);

  public record Exclusion(String name, String filter) {}
}
