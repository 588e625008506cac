package dev.flexdoctor.logs;

import static java.util.Objects.requireNonNullElse;

import dev.flexdoctor.evidence.log.LogLine;
import dev.flexdoctor.logs.trace.TraceJoiner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * The one way from log records to whole messages, for every command, live or saved: order, split,
 * redact, rejoin traces, and correct the severity.
 */
public final class LinePipeline implements Consumer<LogLine> {
  private final UnaryOperator<LogLine> redaction;
  private final TraceJoiner joiner;

  /** Takes a stream of records, oldest first. */
  public LinePipeline(UnaryOperator<LogLine> redaction, Consumer<LogLine> messages) {
    this.redaction = redaction;
    this.joiner = new TraceJoiner(message -> messages.accept(TrueSeverity.applyTo(message)));
  }

  @Override
  public void accept(LogLine record) {
    TerminalText.splitSerial(record).map(redaction).forEach(joiner);
  }

  /** Passes on the trace that is being held in case more of it follows. */
  public void flush() {
    joiner.flush();
  }

  /**
   * The first half, for a log that fits in memory. Evidence holds its result, so that a later
   * release can join a snapshot's lines better.
   */
  public static List<LogLine> redacted(LineRedactor redactor, List<List<LogLine>> sources) {
    return redactor.redactAll(merge(sources).stream().flatMap(TerminalText::splitSerial).toList());
  }

  /** The second half. It also rejoins what a paste wrapped. */
  static List<LogLine> messages(List<LogLine> redacted) {
    List<LogLine> messages = new ArrayList<>();
    LinePipeline pipeline = new LinePipeline(UnaryOperator.identity(), messages::add);
    WrappedLines.unwrap(redacted).forEach(pipeline);
    pipeline.flush();
    return messages;
  }

  /** Oldest first. A line without a time stays behind the one before it in its source. */
  public static List<LogLine> merge(List<List<LogLine>> sources) {
    record Placed(Instant time, LogLine line) {}
    List<Placed> placed = new ArrayList<>();
    for (List<LogLine> source : sources) {
      Instant time = firstTime(source).orElse(Instant.MAX);
      for (LogLine line : source) {
        time = requireNonNullElse(line.time(), time);
        placed.add(new Placed(time, line));
      }
    }
    return placed.stream().sorted(Comparator.comparing(Placed::time)).map(Placed::line).toList();
  }

  public static Optional<Instant> firstTime(List<LogLine> lines) {
    return lines.stream().map(LogLine::time).filter(Objects::nonNull).findFirst();
  }
}
