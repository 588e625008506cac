package dev.flexdoctor.evidence.image;

import dev.flexdoctor.evidence.Part;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A trial of Beam's pip download on this machine.
 *
 * @param exitCode null if it was stopped at the launch's limit
 * @param lastLine of its output
 */
public record PipRun(String command, Duration took, @Nullable Integer exitCode, String lastLine) {
  public static final Part<PipRun> PIP_RUN = Part.of("pipRun", PipRun.class);
}
