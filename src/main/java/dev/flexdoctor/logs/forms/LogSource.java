package dev.flexdoctor.logs.forms;

import dev.flexdoctor.evidence.log.LogLine;
import java.util.Optional;
import java.util.function.Consumer;

/** One saved or pasted log, which can be read once. */
@FunctionalInterface
public interface LogSource {
  /** Gives its records, not yet redacted, and returns a time stamp whose zone had to be guessed. */
  Optional<Stamp> read(Consumer<LogLine> records);
}
